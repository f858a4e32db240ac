/* One file on several threads must give the report that it gives on one. `--seed` varies it. */
#include "host.h"

#include <stdio.h>

/* Enough for a parallel stretch before the middle and one after it. */
#define LOG_BYTES (11 << 20)
#define ROUNDS 10

typedef struct {
    Host *host;
    guint64 lines;
    char *export, *log;
    GHashTable *files; /* the export's */
} Sample;

static void add_lines(Sample *sample, GString *text, gsize bytes)
{
    for (bytes += text->len; text->len < bytes; sample->lines++)
        g_string_append_printf(text, "%sline %08x%*s\n", sample->lines % 99 ? "" : "#ql1 ",
                               (guint)g_test_rand_int(), g_test_rand_int_range(0, 900), "");
}

static void seal_lines(Sample *sample, gsize bytes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_lines(sample, text, bytes);
    host_seal(sample->host, text->str);
}

static void export(Sample *sample)
{
    sample->export = host_export(sample->host);
    sample->log = g_build_filename(sample->export, "logs", sample->host->log, NULL);
    sample->files = files_read(sample->export);
}

static Sample sample_new(gconstpointer variant)
{
    Sample sample = {host_new(GPOINTER_TO_UINT(variant))};
    host_set(sample.host, QL_SET_CHECKPOINT_EVERY, g_test_rand_int_range(50, 500));
    seal_lines(&sample, LOG_BYTES);
    seal_lines(&sample, LOG_BYTES / 10);
    export(&sample);
    return sample;
}

/* Another suite, a line that is longer than a batch, and a chain that ends in a head. */
static Sample unusual_sample_new(guint variant)
{
    Sample sample = {host_new(variant), .lines = 1};
    host_set(sample.host, QL_SET_MAC, host_variant_has_tags(variant) ? QL_MAC_RHM : QL_MAC_SHM);
    g_autoptr(GString) text = g_string_new(NULL);
    add_lines(&sample, text, LOG_BYTES / 3);
    g_string_append_printf(text, "%*s\n", 3 << 19, "long");
    add_lines(&sample, text, LOG_BYTES / 2);

    QlWriter *writer = host_open_writer(sample.host);
    QlOutput *output = ql_output_new(writer, sample.host->settings);
    QlBatch *batch = ql_batch_new();
    g_assert_cmpint(ql_output_write(output, batch, sample.host->log, text->str, text->len, NULL),
                    ==, QL_WRITE_SEALED);
    ql_batch_free(batch);
    export(&sample);
    ql_output_free(output);
    host_close_writer(writer);
    return sample;
}

static void sample_clear(Sample *sample)
{
    host_free(sample->host);
    g_hash_table_unref(sample->files);
    g_free(sample->export);
    g_free(sample->log);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static QlReport *verify(const Sample *sample, guint threads, QlProgressFunc progress)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(QlAudit) audit = ql_audit_new(sample->host->key);
    ql_audit_set_evidence(audit, sample->export);
    ql_audit_set_threads(audit, threads);
    ql_audit_set_progress_func(audit, progress, sample->log);
    QlReport *report = ql_audit_run(audit, &error);
    g_assert_no_error(error);
    return report;
}

static void assert_same(const GPtrArray *findings, const GPtrArray *others)
{
    g_assert_cmpuint(findings->len, ==, others->len);
    for (guint i = 0; i < findings->len; i++) {
        const QlFinding *one = findings->pdata[i];
        const QlFinding *other = others->pdata[i];
        g_assert_cmpstr(one->message, ==, other->message);
        g_assert_cmpstr(one->id, ==, other->id);
        g_assert_cmpuint(one->line, ==, other->line);
        g_assert_cmpuint(one->last_line, ==, other->last_line);
        g_assert_cmpuint(one->entries, ==, other->entries);
    }
}

static void assert_verdict(const Sample *sample, QlVerdict verdict)
{
    g_autoptr(QlReport) alone = verify(sample, 1, NULL);
    g_autoptr(QlReport) shared = verify(sample, (guint)g_test_rand_int_range(2, 6), NULL);
    g_assert_cmpint(alone->verdict, ==, verdict);
    g_assert_cmpint(shared->verdict, ==, verdict);
    g_assert_cmpuint(shared->entries, ==, alone->entries);
    g_assert_true(verdict != QL_INTACT || shared->entries == sample->lines);
    assert_same(alone->findings, shared->findings);
    assert_same(alone->notes, shared->notes);
}

/* The start of the line after the next checkpoint, if the file has any, or else of the next. */
static gssize boundary_after(const GString *text, gssize at)
{
    static const char mark[] = "#ql1 checkpoint ";
    const char *end = text->str + text->len;
    const char *found = memmem(text->str + at, text->len - (gsize)at, mark, strlen(mark));
    found = found ? found : text->str + at;
    return (const char *)memchr(found, '\n', (gsize)(end - found)) + 1 - text->str;
}

/* Whole intervals that are removed or repeated are each sound, and only their joints are not. */
static void mutate(GString *text, guint kind)
{
    gssize at = g_test_rand_int_range((gint32)text->len / 4, (gint32)text->len / 4 * 3);
    gssize start = boundary_after(text, at);
    gssize length = boundary_after(text, start) - start;
    g_autoptr(GString) piece = g_string_new_len(text->str + start, length);
    if (kind == 0)
        text->str[at] ^= 1;
    else if (kind == 1)
        g_string_truncate(text, (gsize)at);
    else if (kind == 2)
        g_string_erase(text, start, length);
    else if (kind == 3)
        g_string_insert_len(text, start, piece->str, length);
    else
        g_string_insert(text, start, "unsealed\n");
}

static const char *longest_tag_file(const Sample *sample)
{
    const char *longest = sample->log;
    gsize most = 0;
    GHashTableIter files;
    g_hash_table_iter_init(&files, sample->files);
    for (gpointer path, bytes; g_hash_table_iter_next(&files, &path, &bytes);)
        if (strstr(path, "/chains/") && g_bytes_get_size(bytes) > most) {
            longest = path;
            most = g_bytes_get_size(bytes);
        }
    return longest;
}

static void test_same_report(gconstpointer variant)
{
    g_auto(Sample) sample = sample_new(variant);
    assert_verdict(&sample, QL_INTACT);
    for (guint round = 0; round < ROUNDS; round++) {
        const char *path = round % 2 ? longest_tag_file(&sample) : sample.log;
        gsize length;
        const char *original = g_bytes_get_data(g_hash_table_lookup(sample.files, path), &length);
        g_autoptr(GString) text = g_string_new_len(original, (gssize)length);
        mutate(text, round % 5);
        file_write(path, text->str, text->len);
        assert_verdict(&sample, QL_TAMPERED);
        file_write(path, original, length);
    }
}

static void test_unusual_chain(gconstpointer variant)
{
    g_auto(Sample) sample = unusual_sample_new(GPOINTER_TO_UINT(variant));
    assert_verdict(&sample, QL_INTACT);
    g_assert_no_errno(truncate(sample.log, LOG_BYTES / 10 * 9));
    assert_verdict(&sample, QL_TAMPERED);
}

static void truncate_meanwhile(guint64 done, guint64 total G_GNUC_UNUSED, gpointer log)
{
    if (done >= 3 << 20)
        g_assert_no_errno(truncate(log, 1 << 20));
}

static void test_truncated_meanwhile(gconstpointer variant)
{
    g_auto(Sample) sample = sample_new(variant);
    g_autoptr(QlReport) report = verify(&sample, 2, truncate_meanwhile);
    g_assert_cmpint(report->verdict, ==, QL_TAMPERED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    host_add_tests("/parallel/same-report", test_same_report);
    host_add_tests("/parallel/unusual-chain", test_unusual_chain);
    host_add_tests("/parallel/truncated-meanwhile", test_truncated_meanwhile);
    return g_test_run();
}
