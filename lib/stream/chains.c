/* Opens, marks and closes a stream's chains. */
#include "crypto/secret.h"
#include "format/clock.h"
#include "stream/journal.h"
#include "stream/stream.h"

#define RETRY_MICROSECONDS G_USEC_PER_SEC
#define RESENT_BYTES ((guint64)8192)
#define CHECKPOINTS_PER_REPEAT 8
#define MOST_PROBLEMS 100

static void tell(QlStream *stream, char *problem)
{
    if (stream->problems.length < MOST_PROBLEMS)
        g_queue_push_tail(&stream->problems, problem);
    else
        g_free(problem);
}

static bool is_starting(const QlStream *stream)
{
    return stream->sent_volume == 0;
}

/* The last start may have lost its queue, so a new one goes back a little. */
static guint64 first_to_send(const QlStream *stream, const QlJournal *journal)
{
    guint64 sent = MIN(stream->cursor.slot->sent, journal->found);
    return is_starting(stream) ? sent - MIN(sent, RESENT_BYTES) : sent;
}

/* With all that the stream has to send, so that the sending cannot fail. */
static QlJournal *open_journal(const QlStream *stream, GError **error)
{
    g_autoptr(QlJournal) journal = ql_journal_open(stream->dir, error);
    return journal && ql_journal_reach(journal, first_to_send(stream, journal), error)
               ? g_steal_pointer(&journal)
               : NULL;
}

/* Records from before its start go as copies: an audit takes an original for a sign that the files
 * reach back to it. */
static void send_records(QlStream *stream, const QlJournal *journal, QlOutbox *outbox)
{
    guint64 length = ql_journal_length(journal);
    guint64 originals = is_starting(stream) ? length - journal->found : length;
    QlSpan rest = ql_journal_from(journal, first_to_send(stream, journal));
    QlControl record;
    for (QlSpan line; rest.length > 0; rest = ql_span_from(rest, line.length)) {
        line = ql_first_line(rest);
        if (!ql_control_parse(line, &record))
            continue;
        ql_outbox_add_control(outbox, ql_span(line.data, line.length - 1), stream->host,
                              record.time, rest.length > originals);
        stream->sent_volume = record.volume;
        stream->sent_record = record.position;
    }
    stream->cursor.slot->sent = length;
}

/* The ledger says which chain is open, and the slot whether its key is still there. */
static bool end_last_chain(QlStream *stream, QlJournal *journal, QlId *chain, GError **error)
{
    bool is_open;
    if (!ql_journal_last_chain(journal, stream->name, chain, &is_open, error))
        return false;
    if (!is_open)
        return true;
    QlControl record = {QL_CONTROL_LOST, .chain = *chain};
    g_autoptr(GString) line = g_string_new(NULL);
    if (ql_id_equal(chain, &stream->cursor.slot->chain)) {
        QlControl last = {QL_CONTROL_LAST, .time = journal->now};
        g_strlcpy(last.host, stream->host, sizeof last.host);
        g_strlcpy(last.why, stream->why, sizeof last.why);
        ql_cursor_write_control(&stream->cursor, &last, line);
        record = (QlControl){QL_CONTROL_CLOSE, .enclosed = ql_span(line->str, line->len)};
    }
    return ql_journal_add(journal, &record, NULL, error) && ql_journal_commit(journal, error);
}

static void take_up(QlStream *stream, const QlJournal *journal, const QlControl *record)
{
    QlSpan line = ql_journal_from(journal, ql_journal_length(journal) - 1);
    g_string_append_len(stream->open_record, (const char *)line.data, (gssize)line.length - 1);
    gint64 day_end = ql_journal_day_end(journal);
    stream->opened = record->time;
    stream->deadline = day_end > record->time ? MIN(day_end, record->time + QL_DAY_SECONDS)
                                              : record->time + QL_DAY_SECONDS;
    stream->mode = record->mode;
    stream->metronome = (gint64)record->metronome;
    stream->checkpoints = 0;
    stream->is_stopped = false;
}

/* The slot is filled first, so that a chain in the ledger can always be closed after a kill. */
static bool open_chain(QlStream *stream, QlJournal *journal, const QlId *previous, GError **error)
{
    QlStreamSlot *slot = stream->cursor.slot;
    QlControl record = {QL_CONTROL_OPEN, .prev = *previous, .mode = stream->wanted_mode,
                        .metronome = (guint64)stream->wanted_metronome, .unsealed = slot->unsealed};
    g_strlcpy(record.name, stream->name, sizeof record.name);
    ql_secret_random(&record.chain, sizeof record.chain);
    if (!ql_journal_add(journal, &record, &slot->key, error))
        return false;
    slot->at.before = record.time;
    slot->chain = record.chain;
    if (!ql_journal_commit(journal, error))
        return false;
    slot->unsealed = 0;
    take_up(stream, journal, &record);
    return true;
}

static bool change_chain(QlStream *stream, bool reopens, QlOutbox *outbox, GError **error)
{
    g_autoptr(QlJournal) journal = open_journal(stream, error);
    QlId previous;
    if (!journal || !end_last_chain(stream, journal, &previous, error))
        return false;
    ql_cursor_clear(&stream->cursor);
    ql_cursor_write_back(&stream->cursor);
    if (reopens && !open_chain(stream, journal, &previous, error))
        return false;
    if (outbox)
        send_records(stream, journal, outbox);
    return true;
}

static bool try_change(QlStream *stream, bool reopens, QlOutbox *outbox)
{
    g_autoptr(GError) error = NULL;
    g_string_truncate(stream->open_record, 0);
    guint64 unsealed = stream->cursor.slot->unsealed;
    bool worked = change_chain(stream, reopens, outbox, &error);
    if (!worked && !stream->failed_at)
        tell(stream, g_strdup_printf("%s; until that is mended, messages of the stream '%s' are "
                                     "sent unsealed",
                                     error->message, stream->name));
    if (worked && stream->failed_at)
        tell(stream,
             g_strdup_printf("the stream '%s' works again, after %" G_GUINT64_FORMAT " unsealed %s",
                             stream->name, unsealed, ql_plural(unsealed, "message", "messages")));
    stream->failed_at = worked ? 0 : g_get_monotonic_time();
    return worked;
}

static const char *reason_to_close(const QlStream *stream, guint64 messages)
{
    gint64 now = ql_clock_now();
    if (now >= stream->deadline || now <= stream->opened - QL_DAY_SECONDS)
        return "aged";
    /* A checkpoint may come before them, and the close must come after. */
    if (stream->cursor.slot->at.taken + messages + 2 >= QL_CHAIN_MAX_POSITIONS)
        return "full";
    return stream->mode != stream->wanted_mode || stream->metronome != stream->wanted_metronome
               ? "changed"
               : NULL;
}

bool ql_stream_make_ready(QlStream *stream, guint64 messages, QlOutbox *outbox)
{
    if (stream->open_record->len > 0) {
        const char *why = reason_to_close(stream, messages);
        if (!why)
            return true;
        stream->why = why;
    }
    if (stream->failed_at && g_get_monotonic_time() - stream->failed_at < RETRY_MICROSECONDS)
        return false;
    return try_change(stream, true, outbox) &&
           stream->cursor.slot->at.taken + messages + 2 < QL_CHAIN_MAX_POSITIONS;
}

void ql_stream_catch_up(QlStream *stream, QlOutbox *outbox)
{
    g_autoptr(QlJournal) journal = ql_journal_has_grown(stream->dir, stream->cursor.slot->sent)
                                       ? open_journal(stream, NULL)
                                       : NULL;
    if (journal)
        send_records(stream, journal, outbox);
}

void ql_stream_checkpoint(QlStream *stream, QlOutbox *outbox)
{
    QlControl control = {QL_CONTROL_CHECKPOINT, .time = ql_clock_now(),
                         .volume = stream->sent_volume, .record = stream->sent_record};
    g_autoptr(GString) line = g_string_new(NULL);
    g_strlcpy(control.host, stream->host, sizeof control.host);
    ql_cursor_write_control(&stream->cursor, &control, line);
    ql_cursor_pass_control(&stream->cursor, &control);
    ql_outbox_add_control(outbox, ql_span(line->str, line->len), stream->host, control.time, false);
    if (stream->checkpoints++ % CHECKPOINTS_PER_REPEAT == 0)
        ql_outbox_add_control(outbox, ql_span(stream->open_record->str, stream->open_record->len),
                              stream->host, stream->opened, true);
}

void ql_stream_end_chain(QlStream *stream, QlOutbox *outbox)
{
    stream->is_stopped = true;
    if (stream->open_record->len > 0)
        stream->why = "stop";
    else if (!stream->failed_at)
        return;
    try_change(stream, false, outbox);
}
