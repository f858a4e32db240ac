/* An audit of streams, against every small change to a file and many orders of its lines. */
#include "fleet.h"
#include "host.h"

#include <string.h>

#define MESSAGES 60

/* Two hosts, each with a restart. */
static Fleet *history(QlMode mode)
{
    static const char *const hosts[] = {"web1", "db2.example.org"};
    Fleet *fleet = fleet_new();
    for (int start = 0; start < 2; start++) {
        QlStream *streams[2];
        for (int i = 0; i < 2; i++)
            streams[i] = fleet_open(fleet, hosts[i], mode, 4);
        for (int turn = 0; turn < MESSAGES / 6; turn++)
            fleet_send(fleet, streams[turn % 2], turn % 2 ? "db2" : "web1", 3);
        for (int i = 0; i < 2; i++)
            fleet_stop(fleet, streams[i]);
    }
    return fleet;
}

static void assert_verdict(const Fleet *fleet, const GPtrArray *lines, QlVerdict verdict,
                           const char *about)
{
    g_autoptr(QlReport) report = fleet_verify(fleet, lines);
    if (report->verdict != verdict)
        g_error("%s, not %s (%s): %s", ql_verdict_name(report->verdict), ql_verdict_name(verdict),
                report->findings->len ? ((QlFinding *)report->findings->pdata[0])->message : "",
                about);
    if (verdict == QL_INTACT)
        g_assert_cmpuint(report->entries, ==, MESSAGES);
}

static void any_order_with_copies_is_intact(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = history(GPOINTER_TO_UINT(mode));
    for (guint round = 0; round < 300; round++) {
        g_autoptr(GPtrArray) lines = lines_jumbled(fleet->lines, round / 2, round % 2 ? 4 : 0);
        assert_verdict(fleet, lines, QL_INTACT, "a jumbled file");
    }
}

static bool is_record(const char *line)
{
    return strstr(line, " installation=") != NULL;
}

static void any_missing_message_shows(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = history(GPOINTER_TO_UINT(mode));
    for (guint i = 0; i < fleet->lines->len; i++) {
        g_autoptr(GPtrArray) lines = lines_jumbled(fleet->lines, i % 3 * 10, 0);
        g_ptr_array_remove(lines, fleet->lines->pdata[i]);
        if (!is_record(fleet->lines->pdata[i]))
            assert_verdict(fleet, lines, QL_TAMPERED, fleet->lines->pdata[i]);
    }
}

/* In place of the line, after it, and twice after it, so that two copies could cancel. */
static void assert_change_shows(const Fleet *fleet, guint index, size_t offset, guint way)
{
    g_autofree char *changed = g_strdup(fleet->lines->pdata[index]);
    changed[offset] ^= 1;
    g_autoptr(GPtrArray) lines = lines_jumbled(fleet->lines, 0, 0);
    if (way == 0)
        lines->pdata[index] = changed;
    for (guint i = 0; i < way; i++)
        g_ptr_array_insert(lines, (gint)index + 1, changed);
    g_autoptr(QlReport) report = fleet_verify(fleet, lines);
    if (report->verdict == QL_INTACT)
        g_error("intact, with byte %zu changed in way %u: %s", offset, way, changed);
}

static void any_changed_byte_shows(gconstpointer mode)
{
    static const char *const kinds[] = {"web1 sshd 812 - [origin", "db2 sshd 812 - [quicklog",
                                        "stream-checkpoint", "stream-open", "stream-close"};
    g_autoptr(Fleet) fleet = history(GPOINTER_TO_UINT(mode));
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        guint index = 0;
        while (!strstr(fleet->lines->pdata[index], kinds[kind]))
            index++;
        for (size_t offset = 0; ((char *)fleet->lines->pdata[index])[offset]; offset++)
            for (guint way = 0; way < (kind < 2 ? 3 : 1); way++)
                assert_change_shows(fleet, index, offset, way);
    }
}

static void a_failing_state_loses_no_message(void)
{
    g_autoptr(Fleet) fleet = fleet_new();
    QlStream *stream = fleet_open(fleet, "web1", QL_MODE_TAGS, 4);
    fleet_send(fleet, stream, "web1", 2);
    fleet_collect(fleet, ql_stream_stop(stream, fleet->outbox));
    g_autofree char *ledger = g_build_filename(fleet->dir, "web1", "streams", "ledger", NULL);
    file_write(ledger, "", 0);
    fleet_send(fleet, stream, "web1", 3);
    g_autofree char *problem = ql_stream_take_problem(stream);
    g_assert_nonnull(strstr(problem, "sent unsealed"));
    g_assert_null(ql_stream_take_problem(stream));
    ql_stream_close(stream);
    g_assert_cmpuint(fleet->lines->len, ==, 7);
    g_assert_nonnull(strstr(fleet->lines->pdata[6], " unsealed=\"1\"] event 6\n"));
    assert_verdict(fleet, fleet->lines, QL_INCOMPLETE, "unsealed messages");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/streams/failing-state", a_failing_state_loses_no_message);
    for (QlMode mode = QL_MODE_TAGS; mode <= QL_MODE_AGGREGATE; mode++) {
        g_autofree char *order = g_strconcat("/streams/order/", ql_mode_name(mode), NULL);
        g_autofree char *missing = g_strconcat("/streams/missing/", ql_mode_name(mode), NULL);
        g_autofree char *changed = g_strconcat("/streams/changed/", ql_mode_name(mode), NULL);
        g_test_add_data_func(order, GUINT_TO_POINTER(mode), any_order_with_copies_is_intact);
        g_test_add_data_func(missing, GUINT_TO_POINTER(mode), any_missing_message_shows);
        g_test_add_data_func(changed, GUINT_TO_POINTER(mode), any_changed_byte_shows);
    }
    return g_test_run();
}
