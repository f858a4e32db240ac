/* A collector's verdicts and events, and the keys that it and a sender keep. */
#include "fleet.h"
#include "format/keytree.h"
#include "host.h"
#include "wire/control.h"

static gint64 seconds_skipped;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
gint64 __wrap_g_get_monotonic_time(void);
time_t __wrap_time(time_t *out);

/* Noon, so that no test meets the change of volume at midnight. */
time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return 1740830400 + seconds_skipped;
}

gint64 __wrap_g_get_monotonic_time(void)
{
    return (1 + seconds_skipped) * G_USEC_PER_SEC;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static char *installation_of(const Fleet *fleet, const char *host)
{
    g_autofree char *state = fleet_state(fleet, host);
    g_autoptr(QlInventory) inventory = ql_inventory_read(state, NULL);
    return g_strdup(inventory->installation);
}

static QlKey *stream_key(const Fleet *fleet, const char *name)
{
    g_autofree char *installation = installation_of(fleet, name);
    g_autoptr(QlKey) host = ql_key_narrow(fleet->key, name, installation, NULL);
    return ql_key_for_streams(host, NULL);
}

static QlCollector *open_collector(const Fleet *fleet, guint gap_timeout)
{
    g_autofree char *state = fleet_state(fleet, "vault");
    g_autoptr(GError) error = NULL;
    QlCollector *collector = ql_collector_open(state, gap_timeout, 0, &error);
    g_assert_no_error(error);
    return collector;
}

static void enrol(const Fleet *fleet, const char *name)
{
    g_autofree char *state = fleet_state(fleet, "vault");
    g_autofree char *path = g_build_filename(fleet->dir, "stream.key", NULL);
    g_autoptr(QlKey) key = stream_key(fleet, name);
    g_assert_true(ql_key_save(key, path, NULL));
    g_autofree char *host = ql_collector_enrol(state, path, NULL);
    g_assert_cmpstr(host, ==, name);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static Fleet *enrolled_fleet(QlMode mode)
{
    Fleet *fleet = fleet_new();
    enrol(fleet, "web1");
    QlStream *stream = fleet_open(fleet, "web1", mode, 8);
    fleet_send(fleet, stream, "web1", 100);
    ql_stream_close(stream);
    return fleet;
}

static QlArrival check(QlCollector *collector, const char *line)
{
    QlMessage message;
    QlData data;
    g_assert_true(ql_line_parse(ql_span(line, strlen(line) - 1), &message, &data));
    return ql_collector_check(collector, &message, NULL);
}

/* The kinds of the events that a tick brings, each followed by a space. */
static void assert_events(QlCollector *collector, const char *expected)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    ql_collector_tick(collector);
    for (QlEvent *event; (event = ql_collector_take_event(collector)); ql_event_free(event))
        g_string_append_printf(kinds, "%s ", event->kind);
    g_assert_cmpstr(kinds->str, ==, expected);
}

static void order_and_restarts_raise_nothing(gconstpointer mode)
{
    for (guint round = 0; round < 8; round++) {
        g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
        g_autoptr(GPtrArray) lines = lines_jumbled(fleet->lines, round * 4, 10);
        QlCollector *collector = open_collector(fleet, 600);
        for (guint i = 0; i < lines->len; i++) {
            g_assert_cmpint(check(collector, lines->pdata[i]), <=, QL_ARRIVAL_UNKNOWN);
            if (i == 90) {
                assert_events(collector, "");
                ql_collector_close(collector);
                collector = open_collector(fleet, 600);
            }
        }
        QlCollector *impatient = open_collector(fleet, 0);
        assert_events(impatient, "");
        ql_collector_close(impatient);
        ql_collector_close(collector);
    }
}

static guint index_of(const Fleet *fleet, const char *text)
{
    guint index = 0;
    while (!strstr(fleet->lines->pdata[index], text))
        index++;
    return index;
}

static void a_gap_is_told_once(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
    guint dropped = index_of(fleet, "event 24\n");
    QlCollector *collector = open_collector(fleet, 0);
    for (guint i = 0; i < fleet->lines->len; i++) {
        if (i != dropped)
            g_assert_cmpint(check(collector, fleet->lines->pdata[i]), <=, QL_ARRIVAL_CONTROL);
        if (i == dropped + 12)
            assert_events(collector, "gap ");
    }
    assert_events(collector, "");
    g_assert_cmpint(check(collector, fleet->lines->pdata[dropped]), ==, QL_ARRIVAL_DUPLICATE);
    ql_collector_close(collector);
}

static void a_change_is_told(gconstpointer mode)
{
    bool has_tags = GPOINTER_TO_UINT(mode) == QL_MODE_TAGS;
    g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
    guint changed = index_of(fleet, "event 24\n");
    *strstr(fleet->lines->pdata[changed], "event") = 'E';
    QlCollector *collector = open_collector(fleet, 0);
    for (guint i = 0; i < fleet->lines->len; i++)
        g_assert_cmpint(check(collector, fleet->lines->pdata[i]) == QL_ARRIVAL_TAMPERED, ==,
                        has_tags && i == changed);
    assert_events(collector, has_tags ? "gap " : "changed ");
    ql_collector_close(collector);
}

static void a_number_that_never_came_is_told(gconstpointer mode)
{
    bool has_tags = GPOINTER_TO_UINT(mode) == QL_MODE_TAGS;
    g_autoptr(Fleet) fleet = fleet_new();
    enrol(fleet, "web1");
    QlStream *stream = fleet_open(fleet, "web1", GPOINTER_TO_UINT(mode), 8);
    fleet_send(fleet, stream, "web1", 3);
    fleet_stop(fleet, stream);
    g_autoptr(GString) forged = g_string_new(fleet->lines->pdata[1]);
    const char *position = strchr(strstr(forged->str, "seal="), ':') + 1;
    g_string_insert(forged, position - forged->str, "90");
    QlCollector *collector = open_collector(fleet, 600);
    check(collector, fleet->lines->pdata[0]);
    g_assert_cmpint(check(collector, forged->str), ==,
                    has_tags ? QL_ARRIVAL_TAMPERED : QL_ARRIVAL_PENDING);
    assert_events(collector, "");
    for (guint i = 1; i < fleet->lines->len; i++)
        g_assert_cmpint(check(collector, fleet->lines->pdata[i]), <=, QL_ARRIVAL_CONTROL);
    assert_events(collector, has_tags ? "" : "changed ");
    assert_events(collector, "");
    ql_collector_close(collector);
}

static void one_host_cannot_name_another(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
    enrol(fleet, "db2");
    g_ptr_array_set_size(fleet->lines, 0);
    QlStream *stream = fleet_open(fleet, "db2", GPOINTER_TO_UINT(mode), 8);
    fleet_send(fleet, stream, "web1", 1);
    fleet_send(fleet, stream, "printer", 1);
    ql_stream_close(stream);
    QlCollector *collector = open_collector(fleet, 0);
    g_assert_cmpint(check(collector, fleet->lines->pdata[0]), ==, QL_ARRIVAL_CONTROL);
    g_assert_cmpint(check(collector, fleet->lines->pdata[1]), ==, QL_ARRIVAL_FOREIGN);
    g_assert_cmpint(check(collector, fleet->lines->pdata[2]), <=, QL_ARRIVAL_PENDING);
    ql_collector_close(collector);
}

static char *senders_file(const Fleet *fleet)
{
    g_autofree char *installation = installation_of(fleet, "web1");
    return g_strdup_printf("%s/vault/senders/web1.%s", fleet->dir, installation);
}

/* A kill leaves the files as they were at the last tick. */
static void what_a_kill_forgot_is_no_gap(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
    g_autofree char *path = senders_file(fleet);
    g_autofree char *lock = g_build_filename(fleet->dir, "vault", "senders", ".lock", NULL);
    g_autofree char *saved = NULL;
    gsize length = 0;
    QlCollector *collector = open_collector(fleet, 0);
    for (guint i = 0; i < fleet->lines->len; i++) {
        check(collector, fleet->lines->pdata[i]);
        if (i == 30) {
            assert_events(collector, "");
            g_assert_true(g_file_get_contents(path, &saved, &length, NULL));
        } else if (i == 60) {
            ql_collector_close(collector);
            file_write(path, saved, length);
            file_write(lock, "", 1);
            collector = open_collector(fleet, 0);
        }
    }
    assert_events(collector, "unchecked ");
    ql_collector_close(collector);
}

static void a_damaged_file_is_told(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
    g_autofree char *path = senders_file(fleet);
    g_autofree char *saved = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &saved, &length, NULL));
    saved[length / 2] ^= 1;
    file_write(path, saved, length);
    QlCollector *collector = open_collector(fleet, 0);
    assert_events(collector, "error ");
    assert_events(collector, "");
    g_assert_cmpint(check(collector, fleet->lines->pdata[1]), ==, QL_ARRIVAL_UNKNOWN);
    ql_collector_close(collector);
}

static bool state_holds(const Fleet *fleet, const char *host, const void *secret, size_t size)
{
    g_autofree char *state = fleet_state(fleet, host);
    g_autoptr(GHashTable) files = files_read(state);
    g_autoptr(GList) contents = g_hash_table_get_values(files);
    bool found = false;
    for (const GList *link = contents; link; link = link->next) {
        QlSpan bytes = ql_span_of_bytes(link->data);
        found |= memmem(bytes.data, bytes.length, secret, size) != NULL;
    }
    return found;
}

static void assert_gone(const Fleet *fleet, const void *secret, size_t size)
{
    g_assert_false(state_holds(fleet, "web1", secret, size));
    g_assert_false(state_holds(fleet, "vault", secret, size));
}

/* The key that the second record of the ledger was made with. */
static QlBlock second_ledger_key(const Fleet *fleet)
{
    QlControl open;
    g_assert_true(ql_control_parse(ql_span_of(strstr(fleet->lines->pdata[0], "#ql1")), &open));
    g_autoptr(QlKey) key = stream_key(fleet, "web1");
    QlBlock state;
    ql_keytree_begin_epoch(key->secret, QL_TREE_SEALING, open.epoch);
    ql_keytree_open_volume(key->secret, QL_TREE_SEALING, 1, &state);
    ql_state_advance(&state, 1);
    return state;
}

/* The second of two streams' open records is lost, and the first stream's close shows the gap. */
static void a_ledger_gap_is_given_an_hour(gconstpointer comes_late)
{
    g_autoptr(Fleet) fleet = fleet_new();
    enrol(fleet, "web1");
    g_autofree char *state = fleet_state(fleet, "web1");
    g_autoptr(QlSettings) settings = ql_settings_new();
    QlStream *stream = fleet_open(fleet, "web1", QL_MODE_TAGS, 8);
    fleet_send(fleet, stream, "web1", 1);
    QlStream *other = ql_stream_open(state, "other", settings, NULL);
    ql_stream_tick(other, fleet->outbox);
    fleet_stop(fleet, stream);
    ql_stream_close(other);
    guint lost = index_of(fleet, "name=other");
    g_autofree char *vault = fleet_state(fleet, "vault");
    QlCollector *collector = ql_collector_open(vault, 30, G_MAXINT, NULL);
    for (guint i = 0; i < fleet->lines->len; i++)
        if (i != lost)
            check(collector, fleet->lines->pdata[i]);
    QlBlock key = second_ledger_key(fleet);
    seconds_skipped += 3599;
    assert_events(collector, "");
    g_assert_true(state_holds(fleet, "vault", &key, sizeof key));
    if (comes_late)
        g_assert_cmpint(check(collector, fleet->lines->pdata[lost]), ==, QL_ARRIVAL_CONTROL);
    seconds_skipped++;
    assert_events(collector, comes_late ? "" : "gap ");
    assert_gone(fleet, &key, sizeof key);
    g_assert_cmpint(check(collector, fleet->lines->pdata[lost]), ==,
                    comes_late ? QL_ARRIVAL_CONTROL : QL_ARRIVAL_DUPLICATE);
    ql_collector_close(collector);
}

static void only_the_next_key_is_kept(gconstpointer mode)
{
    g_autoptr(Fleet) fleet = enrolled_fleet(GPOINTER_TO_UINT(mode));
    QlCollector *collector = open_collector(fleet, 600);
    guint positions = 0;
    for (guint i = 0; i < fleet->lines->len; i++) {
        check(collector, fleet->lines->pdata[i]);
        positions += !strstr(fleet->lines->pdata[i], "stream-open");
        assert_events(collector, "");
    }
    const char *line = strstr(fleet->lines->pdata[0], "#ql1");
    QlControl open;
    g_assert_true(ql_control_parse(ql_span_of(line), &open));
    g_autoptr(QlKey) key = stream_key(fleet, "web1");
    assert_gone(fleet, key->secret, sizeof(QlHash));
    ql_keytree_begin_epoch(key->secret, QL_TREE_SEALING, open.epoch);
    assert_gone(fleet, key->secret, sizeof(QlHash));
    QlBlock state;
    ql_keytree_open_volume(key->secret, QL_TREE_SEALING, 1, &state);
    assert_gone(fleet, &state, sizeof state);
    ql_keytree_chain_seed(&state, open.text, &state);
    for (guint i = 0; i < positions; i++, ql_state_advance(&state, 1))
        assert_gone(fleet, &state, sizeof state);
    g_assert_true(state_holds(fleet, "vault", &state, sizeof state));
    g_assert_false(state_holds(fleet, "web1", &state, sizeof state));

    /* The next start sends the close, whose position is the chain's last. */
    guint sent = fleet->lines->len;
    QlStream *stream = fleet_open(fleet, "web1", GPOINTER_TO_UINT(mode), 8);
    fleet_collect(fleet, ql_stream_tick(stream, fleet->outbox));
    ql_stream_close(stream);
    guint close = index_of(fleet, "stream-close");
    g_assert_cmpuint(close, >=, sent);
    g_assert_cmpint(check(collector, fleet->lines->pdata[close]), ==, QL_ARRIVAL_CONTROL);
    assert_events(collector, "");
    assert_gone(fleet, &state, sizeof state);
    ql_state_advance(&state, 1);
    assert_gone(fleet, &state, sizeof state);
    ql_collector_close(collector);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        GTestDataFunc run;
    } tests[] = {{"order", order_and_restarts_raise_nothing},
                 {"gap", a_gap_is_told_once},
                 {"change", a_change_is_told},
                 {"past-the-close", a_number_that_never_came_is_told},
                 {"foreign", one_host_cannot_name_another},
                 {"kill", what_a_kill_forgot_is_no_gap},
                 {"damage", a_damaged_file_is_told},
                 {"keys", only_the_next_key_is_kept}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tests) * 2; i++) {
        g_autofree char *path =
            g_strdup_printf("/collector/%s/%s", tests[i / 2].name, ql_mode_name(i % 2));
        g_test_add_data_func(path, GSIZE_TO_POINTER(i % 2), tests[i / 2].run);
    }
    g_test_add_data_func("/collector/ledger-gap/lost", NULL, a_ledger_gap_is_given_an_hour);
    g_test_add_data_func("/collector/ledger-gap/late", "late", a_ledger_gap_is_given_an_hour);
    return g_test_run();
}
