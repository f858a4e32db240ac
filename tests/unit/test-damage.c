/* Seeded property tests of the verifier. `--seed` repeats or varies them. */
#include "host.h"

#include <stdio.h>

#define LINES 60
#define ROUNDS 400

typedef struct {
    Host *host;
    GString *text; /* all that was sealed */
    char *export;
    GHashTable *files; /* the export's */
} Sample;

static void seal_lines(Sample *sample, guint count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "%sline %08x%*s\n", i % 9 ? "" : "#ql1 ",
                               (guint)g_test_rand_int(), g_test_rand_int_range(0, 40), "");
    host_seal(sample->host, text->str);
    g_string_append(sample->text, text->str);
}

/* Two files: the older with two chains, and the newer with one that is still open. */
static Sample sample_new(gconstpointer variant)
{
    Sample sample = {host_new(GPOINTER_TO_UINT(variant)), g_string_new(NULL)};
    Host *host = sample.host;
    host_set(host, QL_SET_CHECKPOINT_EVERY, 7);
    seal_lines(&sample, LINES / 2);
    seal_lines(&sample, LINES / 2);
    g_autofree char *rotated = g_strconcat(host->log, ".1", NULL);
    g_assert_no_errno(rename(host->log, rotated));
    QlWriter *writer = host_open_writer(host);
    seal_lines(&sample, LINES);
    sample.export = host_export(host);
    host_close_writer(writer);
    sample.files = files_read(sample.export);
    g_autoptr(QlReport) report = host_verify(host, sample.export, NULL);
    g_assert_cmpint(report->verdict, ==, QL_INTACT);
    return sample;
}

static void sample_clear(Sample *sample)
{
    host_free(sample->host);
    g_string_free(sample->text, TRUE);
    g_hash_table_unref(sample->files);
    g_free(sample->export);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static gssize below(gsize limit)
{
    return g_test_rand_int_range(0, (gint32)limit);
}

static gssize line_start(const GString *text, gssize at)
{
    while (at > 0 && text->str[at - 1] != '\n')
        at--;
    return at;
}

static void mutate(GString *text)
{
    gssize at = below(text->len);
    gssize end = at + 1 + below(MIN(text->len - (gsize)at, 1500));
    gssize to = below(text->len + 1);
    if (g_test_rand_bit()) {
        at = line_start(text, at);
        end = line_start(text, end);
        to = line_start(text, to);
    }
    g_autoptr(GString) piece = g_string_new_len(text->str + at, end - at);
    gssize kind = below(5);
    if (kind == 0)
        text->str[at] = (char)(text->str[at] ^ 1 << below(8));
    if (kind == 1)
        g_string_truncate(text, (gsize)at);
    if (kind == 2 || kind == 3)
        g_string_erase(text, at, end - at);
    if (kind == 3 || kind == 4)
        g_string_insert_len(text, MIN(to, (gssize)text->len), piece->str, (gssize)piece->len);
}

static void assert_only_sealed_lines(const Sample *sample, const GString *entries)
{
    const char *sealed = sample->text->str;
    for (const char *line = entries->str; *line; line = strchr(line, '\n') + 1) {
        gsize length = (gsize)(strchr(line, '\n') - line) + 1;
        while (*sealed && strncmp(sealed, line, length) != 0)
            sealed = strchr(sealed, '\n') + 1;
        g_assert_true(*sealed);
        sealed += length;
    }
}

static void change_and_verify(const Sample *sample, const char *path)
{
    gsize length;
    const char *original = g_bytes_get_data(g_hash_table_lookup(sample->files, path), &length);
    g_autoptr(GString) text = g_string_new_len(original, (gssize)length);
    for (gssize changes = 1 + below(3); changes > 0 && text->len > 0; changes--)
        mutate(text);
    /* Heads may come in any order, and only the first of a chain's counts. */
    if (text->len >= length && memcmp(text->str, original, length) == 0 &&
        (text->len == length || g_str_has_suffix(path, "/snapshot")))
        return;
    file_write(path, text->str, text->len);
    g_autoptr(GString) entries = g_string_new(NULL);
    g_autoptr(QlReport) report = host_verify(sample->host, sample->export, entries);
    g_assert_cmpint(report->verdict, !=, QL_INTACT);
    assert_only_sealed_lines(sample, entries);
    file_write(path, original, length);
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(a, b);
}

static void test_no_change_is_intact(gconstpointer variant)
{
    g_auto(Sample) sample = sample_new(variant);
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(sample.files), by_name);
    for (guint round = 0; round < ROUNDS; round++)
        for (GList *path = paths; path; path = path->next)
            if (strstr(path->data, "/logs/") || round % 4 == 0)
                change_and_verify(&sample, path->data);
}

static void assert_located(const Sample *sample, const char *path, guint64 line, bool is_exact)
{
    g_autoptr(QlReport) report = host_verify(sample->host, sample->export, NULL);
    g_assert_cmpint(report->verdict, ==, QL_TAMPERED);
    g_assert_cmpuint(report->findings->len, ==, 1);
    const QlFinding *finding = report->findings->pdata[0];
    g_assert_cmpstr(finding->file, ==, path);
    g_assert_cmpuint(finding->line, <=, line);
    g_assert_cmpuint(finding->last_line, >=, line);
    g_assert_cmpuint(finding->last_line - finding->line, <=, is_exact ? 0 : 15);
    g_assert_cmpuint(report->entries + (is_exact ? 1 : 14), >=, 2 * LINES);
    g_assert_cmpuint(report->entries + finding->entries, ==, 2 * LINES);
}

static void edit_each_line(const Sample *sample, const char *path, bool is_exact)
{
    gsize length;
    const char *original = g_bytes_get_data(g_hash_table_lookup(sample->files, path), &length);
    guint64 line = 1;
    for (const char *at = original; at < original + length; at = strchr(at, '\n') + 1, line++) {
        g_autoptr(GString) text = g_string_new_len(original, (gssize)length);
        g_string_insert_c(text, at - original + 7, '!');
        file_write(path, text->str, text->len);
        assert_located(sample, path, line, is_exact);
    }
    file_write(path, original, length);
}

static void test_each_edit_is_located(gconstpointer variant)
{
    g_auto(Sample) sample = sample_new(variant);
    g_autofree char *path = g_build_filename(sample.export, "logs", sample.host->log, NULL);
    g_autofree char *rotated = g_strconcat(path, ".1", NULL);
    edit_each_line(&sample, path, host_variant_has_tags(GPOINTER_TO_UINT(variant)));
    edit_each_line(&sample, rotated, host_variant_has_tags(GPOINTER_TO_UINT(variant)));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/damage/no-change-is-intact", test_no_change_is_intact);
    host_add_tests("/damage/each-edit-is-located", test_each_edit_is_located);
    return g_test_run();
}
