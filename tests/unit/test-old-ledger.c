/* An audit passes over the beats of a volume that might have been pruned, and over nothing else. */
#include "host.h"

#include <time.h>

#define DAY ((gint64)86400)
#define BEATS 12

static _Atomic gint64 behind;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
time_t __real_time(time_t *out);
time_t __wrap_time(time_t *out);

time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return __real_time(NULL) - behind;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void seal_each_minute(const Host *host)
{
    QlWriter *writer = host_open_writer(host);
    QlOutput *output = ql_output_new(writer, host->settings);
    for (guint i = 0; i < BEATS; i++, behind -= 61) {
        g_autoptr(QlBatch) batch = ql_batch_new();
        g_assert_cmpint(ql_output_write(output, batch, host->log, "old\n", 4, NULL), ==,
                        QL_WRITE_SEALED);
    }
    ql_output_free(output);
    host_close_writer(writer);
}

static QlVerdict verdict_since(const Host *host, const char *glob, gint64 days)
{
    g_autoptr(QlAudit) audit = ql_audit_new(host->key);
    ql_audit_set_evidence(audit, host->state);
    ql_audit_add_since(audit, glob, time(NULL) - days * DAY);
    g_autoptr(QlReport) report = ql_audit_run(audit, NULL);
    g_assert_nonnull(report);
    return report->verdict;
}

static bool is_beat(const char *line)
{
    return g_str_has_prefix(line, "#ql1 beat ");
}

/* Returns whether it is a beat that is passed over. */
static bool damage_record(const Host *host, const char *path, const char *volume, const char *line)
{
    const char *next = strchr(line, '\n') + 1;
    bool is_skipped = is_beat(line) && is_beat(next);
    g_autoptr(GString) text = g_string_new(volume);
    char *digit = text->str + (next - volume) - 2;
    *digit = *digit == '0' ? '1' : '0';
    file_write(path, text->str, text->len);
    g_assert_cmpint(verdict_since(host, NULL, 7), ==, is_skipped ? QL_INTACT : QL_TAMPERED);
    g_assert_cmpint(verdict_since(host, NULL, 8), ==, QL_TAMPERED);
    g_assert_cmpint(verdict_since(host, "*", 7), ==, QL_TAMPERED);

    g_string_erase(text, line - volume, next - line);
    file_write(path, text->str, text->len);
    g_assert_cmpint(verdict_since(host, NULL, 7), ==, QL_TAMPERED);
    return is_skipped;
}

/* A window of 8 days starts 48 hours after the first volume, which is an hour too soon. */
static void test_only_old_beats_are_skipped(void)
{
    behind = 10 * DAY;
    g_autoptr(Host) host = host_new(0);
    seal_each_minute(host);
    behind = 0;
    host_seal(host, "new\n");
    g_assert_cmpint(verdict_since(host, NULL, 7), ==, QL_INTACT);
    g_assert_cmpint(verdict_since(host, NULL, 8), ==, QL_INTACT);

    g_autofree char *path = g_build_filename(host->state, "ledger", "00000001", NULL);
    g_autofree char *volume = NULL;
    g_assert_true(g_file_get_contents(path, &volume, NULL, NULL));
    guint skipped = 0;
    for (const char *line = volume; *line; line = strchr(line, '\n') + 1)
        skipped += damage_record(host, path, volume, line);
    g_assert_cmpuint(skipped, >=, BEATS / 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/old-ledger/only-old-beats-are-skipped", test_only_old_beats_are_skipped);
    return g_test_run();
}
