/* The writer at its limits, and while a log cannot be opened. */
#include "host.h"

#include "format/bounds.h"

#include <sys/stat.h>

static QlWriteResult write_text(QlOutput *output, const char *path, const char *text,
                                gpointer ticket)
{
    g_autoptr(QlBatch) batch = ql_batch_new();
    return ql_output_write(output, batch, path, text, strlen(text), ticket);
}

static gpointer await_ticket(QlWriter *writer)
{
    gpointer ticket = NULL;
    for (guint tries = 0; tries < 6000 && !(ticket = ql_writer_take_ticket(writer)); tries++)
        g_usleep(10000);
    return ticket;
}

static void test_backlog(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    host_set(host, QL_SET_BACKLOG, 1);
    g_autofree char *dir = g_build_filename(host->dir, "later", NULL);
    g_autofree char *path = g_build_filename(dir, "app.log", NULL);
    QlWriter *writer = host_open_writer(host);
    QlOutput *output = ql_output_new(writer, host->settings);
    g_assert_cmpint(write_text(output, path, "kept", NULL), ==, QL_WRITE_WAITING);
    g_assert_cmpint(write_text(output, path, "dropped", NULL), ==, QL_WRITE_DROPPED);
    g_assert_cmpint(write_text(output, path, "ticketed", host), ==, QL_WRITE_WAITING);
    g_assert_cmpuint(ql_output_count(output, QL_COUNT_WAITING), ==, 2);
    g_autofree char *problem = ql_writer_take_problem(writer);
    g_assert_nonnull(strstr(problem, "its directory does not exist"));

    g_assert_no_errno(mkdir(dir, 0700));
    g_assert_true(await_ticket(writer) == host);
    g_assert_cmpuint(ql_output_count(output, QL_COUNT_SEALED), ==, 2);
    ql_output_free(output);
    host_close_writer(writer);

    g_autoptr(GString) entries = g_string_new(NULL);
    g_autoptr(QlReport) report = host_verify(host, NULL, entries);
    g_assert_cmpstr(entries->str, ==, "kept\nticketed\n");
    g_assert_cmpint(report->verdict, ==, QL_INCOMPLETE);
    const QlFinding *finding = report->findings->pdata[0];
    g_assert_cmpstr(finding->kind, ==, "dropped");
    g_assert_cmpuint(finding->entries, ==, 1);
}

static void test_overlong_line_is_broken(gconstpointer variant)
{
    g_autoptr(Host) host = host_new(GPOINTER_TO_UINT(variant));
    g_autofree char *line = g_strnfill(QL_ENTRY_MAX + 9, 'x');
    host_seal(host, line);
    g_autofree char *broken = g_strdup_printf("%s\n%s\n", line + 10, line + QL_ENTRY_MAX - 1);
    host_assert_intact(host, broken);
}

static void test_full_chain_is_followed(void)
{
    g_autoptr(Host) host = host_new(0);
    g_autofree char *lines = g_strnfill(QL_CHAIN_MAX_POSITIONS, '\n');
    host_seal(host, lines);
    g_autoptr(QlReport) report = host_verify(host, NULL, NULL);
    g_assert_cmpint(report->verdict, ==, QL_INTACT);
    g_assert_cmpuint(report->entries, ==, QL_CHAIN_MAX_POSITIONS);
    g_assert_cmpuint(((QlLogResult *)report->logs->pdata[0])->chains, ==, 2);
}

static void test_settings_change_in_one_file(void)
{
    g_autoptr(Host) host = host_new(0);
    QlWriter *writer = host_open_writer(host);
    for (guint variant = 0; variant < HOST_VARIANTS; variant++) {
        host_set(host, QL_SET_MODE, variant / 2);
        host_set(host, QL_SET_LAYOUT, variant % 2);
        host_seal(host, "#ql1 same\n");
    }
    host_close_writer(writer);
    host_assert_intact(host, "#ql1 same\n#ql1 same\n#ql1 same\n#ql1 same\n");
}

static void waiting_text_stays_encrypted(void)
{
    g_autoptr(Host) host = host_new(0);
    g_autofree char *dir = g_build_filename(host->dir, "later", NULL);
    g_autofree char *log = g_build_filename(dir, "a.log", NULL);
    QlWriter *writer = host_open_writer(host);
    QlBatch *batch = ql_batch_new();
    for (int is_clear = 0; is_clear < 2; is_clear++) {
        host_set(host, QL_SET_CIPHER, is_clear ? QL_CIPHER_NONE : QL_CIPHER_AES_GCM);
        QlOutput *output = ql_output_new(writer, host->settings);
        const char *text = is_clear ? "public text" : "secret text";
        g_assert_cmpint(ql_output_write(output, batch, log, text, strlen(text), NULL), ==,
                        QL_WRITE_WAITING);
        ql_batch_flush(batch);
        ql_output_free(output);
    }
    ql_batch_free(batch);
    g_assert_no_errno(mkdir(dir, 0700));
    host_close_writer(writer);
    g_autofree char *stored = NULL;
    g_assert_true(g_file_get_contents(log, &stored, NULL, NULL));
    g_assert_null(strstr(stored, "secret"));
    host_assert_intact(host, "secret text\npublic text\n");
}

static void a_layout_is_read_by_its_name(void)
{
    g_autoptr(GError) error = NULL;
    QlLayout layout = QL_LAYOUT_DETACHED;
    g_assert_true(ql_layout_parse("inline", &layout, NULL) && layout == QL_LAYOUT_INLINE);
    g_assert_true(ql_layout_parse("detached", &layout, NULL) && layout == QL_LAYOUT_DETACHED);
    g_assert_false(ql_layout_parse("tags", &layout, &error));
    g_assert_error(error, QL_ERROR, QL_ERROR_USAGE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/writer/backlog", test_backlog);
    host_add_tests("/writer/overlong-line-is-broken", test_overlong_line_is_broken);
    g_test_add_func("/writer/full-chain-is-followed", test_full_chain_is_followed);
    g_test_add_func("/writer/settings-change-in-one-file", test_settings_change_in_one_file);
    g_test_add_func("/writer/waiting-encrypted", waiting_text_stays_encrypted);
    g_test_add_func("/writer/layout-names", a_layout_is_read_by_its_name);
    return g_test_run();
}
