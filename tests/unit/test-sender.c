/* A sender's slot and ledger: what a kill leaves of them, their limits, and what they cost. */
#include "fleet.h"
#include "host.h"
#include "stepper.h"

#include "format/entry.h"
#include "stream/journal.h"
#include "stream/stream.h"

#define NOON 1740830400

static time_t now = NOON;
static guint64 bytes_read;
/* While there is a list, it gets the directory's files before each sync. */
static GPtrArray *synced;
static const char *synced_dir;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
time_t __wrap_time(time_t *out);
int __real_fdatasync(int fd);
int __wrap_fdatasync(int fd);
ssize_t __real_ql_file_read_at(int fd, void *out, size_t size, guint64 offset);
ssize_t __wrap_ql_file_read_at(int fd, void *out, size_t size, guint64 offset);

time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return now;
}

int __wrap_fdatasync(int fd)
{
    if (synced)
        g_ptr_array_add(synced, files_read(synced_dir));
    return __real_fdatasync(fd);
}

ssize_t __wrap_ql_file_read_at(int fd, void *out, size_t size, guint64 offset)
{
    bytes_read += size;
    return __real_ql_file_read_at(fd, out, size, offset);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static char *path_of(const Fleet *fleet, const char *file)
{
    return g_build_filename(fleet->dir, "web1", file, NULL);
}

static QlStream *start(Fleet *fleet, guint messages)
{
    QlStream *stream = fleet_open(fleet, "web1", QL_MODE_AGGREGATE, 2);
    fleet_send(fleet, stream, "web1", messages);
    return stream;
}

static void assert_intact(const Fleet *fleet, guint64 messages)
{
    g_autoptr(QlReport) report = fleet_verify(fleet, fleet->lines);
    if (report->findings->len > 0)
        g_error("%s", ((QlFinding *)report->findings->pdata[0])->message);
    g_assert_cmpuint(report->entries, ==, messages);
}

/* The first line from there on that has the text. */
static QlControl find_control(const Fleet *fleet, guint from, const char *text)
{
    QlControl control;
    for (; from < fleet->lines->len; from++)
        if (strstr(fleet->lines->pdata[from], text))
            break;
    g_assert_cmpuint(from, <, fleet->lines->len);
    g_assert_true(ql_control_parse(ql_span_of(strstr(fleet->lines->pdata[from], text)), &control));
    return control;
}

/* An open record, and then a line for each position: message, message, checkpoint, message. */
static void tag_in_steps(gpointer data)
{
    Fleet *fleet = data;
    QlStream *stream = start(fleet, 1);
    const QlMessage message = {38, NOON * QL_MICROSECONDS, .text = {"stepped", 7}};
    QlOutbox *outboxes[] = {ql_outbox_new(), ql_outbox_new()};
    stepper_begin();
    for (size_t i = 0; i < G_N_ELEMENTS(outboxes); i++)
        ql_stream_tag(stream, &message, TRUE, outboxes[i]);
    stepper_end();
    for (size_t i = 0; i < G_N_ELEMENTS(outboxes); i++) {
        fleet->outbox = outboxes[i];
        fleet_collect(fleet, ql_outbox_count(fleet->outbox));
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < fleet->lines->len; i++)
        if (!strstr(fleet->lines->pdata[i], " again "))
            g_string_append(text, fleet->lines->pdata[i]);
    g_autofree char *path = g_build_filename(fleet->dir, "sent", NULL);
    file_write(path, text->str, text->len);
}

/* The next start must close the chain just after what has a spent key, and tag no more in it.
 * Returns the number of those positions. */
static guint64 check_recovery(Fleet *fleet, char **sent)
{
    g_ptr_array_set_size(fleet->lines, 0);
    fleet_stop(fleet, start(fleet, 1));
    guint64 taken = find_control(fleet, 0, "#ql1 stream-last").position - 1;
    g_assert_cmpuint(taken, <=, 4);
    for (guint i = 0; i <= taken; i++)
        g_ptr_array_insert(fleet->lines, (gint)i, g_strconcat(sent[i], "\n", NULL));
    assert_intact(fleet, taken - (taken >= 3) + 1);
    return taken;
}

static void a_kill_at_each_instruction_spends_each_key_once(void)
{
    g_autoptr(Fleet) fleet = fleet_new();
    g_autofree char *state = fleet_state(fleet, "web1");
    g_autofree char *path = path_of(fleet, "streams/uplink.slot");
    g_autoptr(GPtrArray) states =
        stepper_run(tag_in_steps, fleet, state, path, sizeof(QlStreamSlot));
    if (!states)
        return;
    /* Three commits of at least four stores each. */
    g_assert_cmpuint(states->len, >, 12);
    g_autofree char *sent_path = g_build_filename(fleet->dir, "sent", NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(sent_path, &text, NULL, NULL));
    g_auto(GStrv) sent = g_strsplit(text, "\n", 0);
    QlBlock keys[5]; /* after each number of positions */
    guint64 taken = 1;
    for (guint i = 0; i < states->len; i++) {
        stepper_restore(states->pdata[i]);
        guint64 before = taken;
        taken = check_recovery(fleet, sent);
        g_assert_cmpuint(taken - before, <=, i > 0);
        const QlStreamSlot *slot =
            g_bytes_get_data(g_hash_table_lookup(states->pdata[i], path), NULL);
        keys[taken] = slot->key;
        for (guint64 old = 1; old < taken; old++)
            g_assert_null(memmem(slot, sizeof *slot, &keys[old], sizeof(QlBlock)));
    }
    g_assert_cmpuint(taken, ==, 4);
}

static QlSpan file_in(GHashTable *files, const char *path)
{
    return ql_span_of_bytes(g_hash_table_lookup(files, path));
}

/* Opening the stream must keep that much of the ledger, and move the key past it. */
static void check_mending(Fleet *fleet, GHashTable *files, QlSpan ledger, size_t kept)
{
    g_autofree char *path = path_of(fleet, "streams/ledger");
    g_autofree char *key_path = path_of(fleet, QL_FILE_STREAM_KEY);
    guint sent = fleet->lines->len;
    stepper_restore(files);
    file_write(path, ledger.data, ledger.length);
    QlStream *stream = start(fleet, 0);
    g_autoptr(GHashTable) mended = files_read(fleet->dir);
    g_assert_cmpmem(file_in(mended, path).data, file_in(mended, path).length, ledger.data, kept);
    g_assert_cmpuint(((const QlLedgerKey *)file_in(mended, key_path).data)->length, ==, kept);
    fleet_send(fleet, stream, "web1", 1);
    fleet_stop(fleet, stream);
    assert_intact(fleet, 4);
    g_ptr_array_set_size(fleet->lines, (gint)sent);
}

/* Each record that lies past the key in turn: whole, torn, and changed. Returns their number. */
static guint check_unfinished(Fleet *fleet, GHashTable *files)
{
    g_autofree char *path = path_of(fleet, "streams/ledger");
    g_autofree char *key_path = path_of(fleet, QL_FILE_STREAM_KEY);
    QlSpan ledger = file_in(files, path);
    guint count = 0;
    size_t at = ((const QlLedgerKey *)file_in(files, key_path).data)->length;
    for (size_t end; at < ledger.length; at = end, count++) {
        end = at + ql_first_line(ql_span_from(ledger, at)).length;
        check_mending(fleet, files, ql_span(ledger.data, end), end);
        check_mending(fleet, files, ql_span(ledger.data, end - 1), at);
        g_autofree uint8_t *changed = g_memdup2(ledger.data, end);
        changed[end - 2] = changed[end - 2] == '0' ? '1' : '0';
        check_mending(fleet, files, ql_span(changed, end), at);
    }
    return count;
}

/* A new day takes a volume's end and a close in one write, and then an open record. */
static void records_past_the_key_are_taken_up(void)
{
    g_autoptr(Fleet) fleet = fleet_new();
    g_autofree char *state = fleet_state(fleet, "web1");
    g_autoptr(GPtrArray) states =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    QlStream *stream = start(fleet, 3);
    now += QL_DAY_SECONDS;
    synced_dir = state;
    synced = states;
    ql_stream_tick(stream, fleet->outbox);
    synced = NULL;
    ql_stream_close(stream);
    guint records = 0;
    for (guint i = 0; i < states->len; i++)
        records += check_unfinished(fleet, states->pdata[i]);
    g_assert_cmpuint(records, ==, 3);
}

/* Skips positions, as if their messages had been lost on the way. */
static void skip_to(QlStream *stream, guint64 taken)
{
    QlStreamSlot *slot = stream->cursor.slot;
    ql_state_advance(&slot->key, taken - slot->at.taken);
    slot->at.taken = taken;
}

/* The checkpoint that is due and the message's parts must all fit, or go to the next chain. */
static void a_full_chain_is_closed(void)
{
    g_autofree char *text = g_strnfill(20000, 'x');
    const QlMessage message = {38, NOON * QL_MICROSECONDS, .text = {text, strlen(text)}};
    const guint parts = 3;
    for (guint left = parts + 2; left <= parts + 3; left++) {
        g_autoptr(Fleet) fleet = fleet_new();
        QlStream *stream = fleet_open(fleet, "web1", QL_MODE_TAGS, 2);
        fleet_send(fleet, stream, "web1", 1);
        skip_to(stream, QL_CHAIN_MAX_POSITIONS - left);
        fleet_collect(fleet, ql_stream_tag(stream, &message, TRUE, fleet->outbox));
        fleet_send(fleet, stream, "web1", 3);
        fleet_stop(fleet, stream);
        QlControl last = find_control(fleet, 0, "#ql1 stream-last");
        g_assert_cmpstr(last.why, ==, "full");
        g_assert_cmpuint(last.position, ==,
                         QL_CHAIN_MAX_POSITIONS - (left == parts + 2 ? left - 1 : 1));
        g_autoptr(QlReport) report = fleet_verify(fleet, fleet->lines);
        g_assert_cmpuint(report->entries, ==, 1 + parts + 3);
        g_assert_cmpuint(report->findings->len, ==, 1);
        const QlFinding *skipped = report->findings->pdata[0];
        g_assert_cmpuint(skipped->entries, ==, QL_CHAIN_MAX_POSITIONS - left - 1);
    }
}

/* Records that concern no stream. */
static void add_records(const Fleet *fleet, guint64 count)
{
    g_autofree char *state = fleet_state(fleet, "web1");
    g_autoptr(QlDir) dir = ql_dir_open(state, NULL);
    g_autoptr(QlJournal) journal = ql_journal_open(dir, NULL);
    for (guint64 i = 0; i < count; i++)
        g_assert_true(
            ql_journal_add(journal, &(QlControl){QL_CONTROL_LOST, .chain = {{1}}}, NULL, NULL));
    g_assert_true(ql_journal_commit(journal, NULL));
}

static void a_full_volume_is_ended(void)
{
    g_autoptr(Fleet) fleet = fleet_new();
    QlStream *stream = start(fleet, 3);
    add_records(fleet, QL_STREAM_MAX_RECORDS - 3);
    fleet_stop(fleet, stream);
    guint sent = fleet->lines->len;
    fleet_stop(fleet, start(fleet, 3));
    QlControl end = find_control(fleet, sent, "#ql1 stream-end");
    g_assert_cmpuint(end.position, ==, QL_STREAM_MAX_RECORDS);
    g_assert_cmpuint(end.next, ==, 2);
    /* The calendar then catches up with the volume's number. */
    now += QL_DAY_SECONDS;
    fleet_stop(fleet, start(fleet, 3));
    assert_intact(fleet, 9);
}

static void a_long_ledger_is_not_read_again(void)
{
    g_autoptr(Fleet) fleet = fleet_new();
    QlStream *stream = start(fleet, 1);
    add_records(fleet, 2000);
    fleet_collect(fleet, ql_stream_tick(stream, fleet->outbox));
    /* Its open record is now far back, and must still be found. */
    fleet_stop(fleet, stream);
    fleet_stop(fleet, start(fleet, 1));
    bytes_read = 0;
    stream = start(fleet, 1);
    add_records(fleet, 1);
    fleet_collect(fleet, ql_stream_tick(stream, fleet->outbox));
    now += QL_DAY_SECONDS;
    fleet_send(fleet, stream, "web1", 1);
    fleet_stop(fleet, stream);
    g_assert_cmpuint(bytes_read, >, 8192);
    g_assert_cmpuint(bytes_read, <, 65536);
    assert_intact(fleet, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sender/kill-at-each-instruction",
                    a_kill_at_each_instruction_spends_each_key_once);
    g_test_add_func("/sender/mending", records_past_the_key_are_taken_up);
    g_test_add_func("/sender/full-chain", a_full_chain_is_closed);
    g_test_add_func("/sender/full-volume", a_full_volume_is_ended);
    g_test_add_func("/sender/long-ledger", a_long_ledger_is_not_read_again);
    return g_test_run();
}
