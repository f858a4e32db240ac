#include "collector/collector.h"
#include "crypto/secret.h"

/* An open record is sent again within minutes, and without it a day's messages go unchecked. */
#define LEDGER_SECONDS 3600
/* Of a sender that has no stream yet: three beats of the default metronome, and a little. */
#define FIRST_PATIENCE 185

static gint64 now_of(const QlCollector *collector)
{
    return collector->senders->shared.now;
}

/* The part after the first gap, if that has lasted and something authentic follows it; or 0. */
static guint find_old_gap(const QlCollector *collector, const QlPositions *arrived, guint32 highest,
                          gint64 timeout)
{
    for (guint i = 1; i < arrived->parts->len; i++)
        if (ql_positions_gap(arrived, i) > 0)
            return ql_positions_part(arrived, i)->first <= highest &&
                           now_of(collector) - ql_positions_part(arrived, i)->born >= timeout
                       ? i
                       : 0;
    return 0;
}

/* Starts the clock at the first call. */
static bool has_lingered(const QlCollector *collector, gint64 *superseded, gint64 timeout)
{
    *superseded = *superseded ? *superseded : now_of(collector);
    return now_of(collector) - *superseded >= timeout;
}

static void tell_gap(QlCollector *collector, const QlReceivedChain *chain, guint index)
{
    const QlPositions *arrived = &chain->arrived;
    guint32 count = ql_positions_gap(arrived, index);
    guint32 first = ql_positions_part(arrived, index)->first - count;
    bool is_unchecked = first <= arrived->unchecked || (first == 1 && !chain->facts.has_original);
    ql_collector_tell(
        collector, is_unchecked ? "unchecked" : "gap", chain->stream->sender, chain->stream,
        "%u %s from number %u of chain %s %s%s", count, ql_plural(count, "message", "messages"),
        first, ql_id_text(&chain->opening.id).text,
        is_unchecked ? "may have passed while this collector could not check; 'quicklog verify "
                       "--stream' will tell"
                     : "did not come, or not as sealed",
        chain->facts.ending == QL_ENDING_KILLED ? "; the sender declares that it was killed" : "");
}

/* Returns whether nothing more is awaited of it. */
static bool keep_chain(QlCollector *collector, QlReceivedChain *chain, bool is_present,
                       bool is_last)
{
    QlSender *sender = chain->stream->sender;
    gint64 timeout =
        is_present ? collector->gap_timeout : MAX(collector->gap_timeout, FIRST_PATIENCE);
    if (chain->facts.close && ql_positions_cut(&chain->arrived, chain->facts.close)) {
        ql_collector_tell(collector, "changed", sender, chain->stream,
                          "a message has claimed a number after the close of chain %s",
                          ql_id_text(&chain->opening.id).text);
        sender->is_changed = true;
    }
    for (guint index;
         (index = find_old_gap(collector, &chain->arrived, chain->facts.highest, timeout));) {
        if (is_present)
            tell_gap(collector, chain, index);
        ql_positions_give_up(&chain->arrived, index);
        sender->is_changed = true;
    }
    QlPart *done = ql_positions_part(&chain->arrived, 0);
    bool is_over = chain->facts.close && done->last >= chain->facts.close;
    /* With the close left out of the files, the key after it could carry the chain on. */
    if (is_over && !ql_is_zero(&done->after, sizeof done->after)) {
        ql_secret_wipe(&done->after, sizeof done->after);
        sender->is_changed = true;
    }
    if (is_last || chain->facts.close)
        return !is_last && is_over;
    if (!has_lingered(collector, &chain->superseded, timeout))
        return false;
    if (is_present)
        ql_collector_tell(
            collector, "gap", sender, chain->stream,
            "chain %s %s, so its last messages may be missing", ql_id_text(&chain->opening.id).text,
            chain->facts.ending == QL_ENDING_LOST ? "lost its key when the host restarted"
                                                  : "was never closed");
    return true;
}

static void judge_silence(QlCollector *collector, QlReceivedStream *stream)
{
    const QlReceivedChain *last = ql_received_last_chain(stream);
    gint64 patience =
        collector->max_silence ? collector->max_silence : ql_received_patience(stream);
    bool is_silent = now_of(collector) - stream->heard > patience;
    if (is_silent == stream->is_silent || (!is_silent && !stream->has_spoken))
        return;
    stream->is_silent = is_silent;
    stream->sender->is_changed = true;
    g_autofree char *time = ql_time_format(last->facts.last_time);
    if (is_silent)
        ql_collector_tell(
            collector, "silent", stream->sender, stream, "nothing has been proven since %s%s", time,
            last->facts.ending == QL_ENDING_STOPPED ? ", when the sender stopped" : "");
    else
        ql_collector_tell(collector, "resumed", stream->sender, stream,
                          "the stream goes on, and is proven up to %s", time);
}

static void keep_stream(QlCollector *collector, QlReceivedStream *stream, bool is_present)
{
    for (guint i = 0; i < stream->chains->len; i++)
        if (keep_chain(collector, ql_received_chain(stream, i), is_present,
                       i + 1 == stream->chains->len)) {
            g_ptr_array_remove_index(stream->chains, i--);
            stream->sender->is_changed = true;
        }
    if (is_present)
        judge_silence(collector, stream);
}

static void tell_records(QlCollector *collector, const QlSender *sender,
                         const QlReceivedVolume *volume, bool is_unchecked)
{
    if (!is_unchecked)
        ql_collector_tell(
            collector, "gap", sender, NULL,
            "records of the streams' ledger did not come, in or after volume %" G_GUINT64_FORMAT
            ", so chains may be hidden",
            volume->facts.number);
}

static bool keep_volume(QlCollector *collector, QlSender *sender, QlReceivedVolume *volume,
                        const QlReceivedVolume *next)
{
    QlPositions *arrived = &volume->arrived;
    gint64 timeout = MAX(collector->gap_timeout, LEDGER_SECONDS);
    for (guint index; (index = find_old_gap(collector, arrived, G_MAXUINT32, timeout));) {
        tell_records(collector, sender, volume,
                     ql_positions_part(arrived, index - 1)->last < arrived->unchecked);
        ql_positions_give_up(arrived, index);
        sender->is_changed = true;
    }
    if (!next || arrived->parts->len > 1)
        return false;
    if (volume->facts.next == next->facts.number)
        return true;
    if (!has_lingered(collector, &volume->superseded, timeout))
        return false;
    tell_records(collector, sender, volume, arrived->top->last < arrived->unchecked);
    return true;
}

void ql_upkeep_sender(QlCollector *collector, QlSender *sender)
{
    GPtrArray *volumes = sender->volumes;
    for (guint i = 0; i < volumes->len; i++)
        if (keep_volume(collector, sender, volumes->pdata[i],
                        i + 1 < volumes->len ? volumes->pdata[i + 1] : NULL)) {
            g_ptr_array_remove_index(volumes, i--);
            sender->is_changed = true;
        }
    /* Every stream carries the records of the others, which may go to other collectors. */
    bool is_any_present = false;
    for (guint i = 0; i < sender->streams->len; i++)
        is_any_present |= ((QlReceivedStream *)sender->streams->pdata[i])->is_present;
    for (guint i = 0; i < sender->streams->len; i++) {
        QlReceivedStream *stream = sender->streams->pdata[i];
        keep_stream(collector, stream,
                    stream->is_present || (!is_any_present && i + 1 == sender->streams->len));
    }
    if (sender->streams->len == 0 && !sender->is_silent &&
        now_of(collector) - sender->known_since >
            (collector->max_silence ? collector->max_silence : FIRST_PATIENCE)) {
        sender->is_silent = true;
        ql_collector_tell(collector, "silent", sender, NULL,
                          "the sender is enrolled, but has never been heard");
    }
}
