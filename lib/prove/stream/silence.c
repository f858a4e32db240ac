#include "prove/stream/silence.h"

#include "format/clock.h"

static bool is_stopped(const QlReceivedStream *stream)
{
    return ql_received_last_chain(stream)->facts.ending == QL_ENDING_STOPPED;
}

static gint64 usual_patience(const QlReceivedStream *stream)
{
    return MAX(ql_received_patience(stream), is_stopped(stream) ? QL_GRACE_SECONDS : 0);
}

gint64 ql_silence_patience(const QlStreamRules *rules, const QlReceivedStream *stream)
{
    return rules->max_silence ? rules->max_silence : usual_patience(stream);
}

/* No --max-silence makes up for a stream that has proven nothing in the window. */
bool ql_silence_is_recent(const QlStreamRules *rules, const QlReceivedStream *stream, gint64 proven)
{
    return rules->until - proven <= ql_silence_patience(rules, stream) &&
           (proven >= rules->since || rules->until - proven <= usual_patience(stream));
}

bool ql_silence_is_live(const QlStreamRules *rules, const QlReceivedStream *stream)
{
    return ql_silence_is_recent(rules, stream, stream->facts.proven) &&
           stream->facts.proven - ql_clock_now() <= QL_GRACE_SECONDS;
}

/* Where the stream ends. What its chain lacks before its close, or before its last right interval,
 * has a finding of its own and may expire, so it is left out.
 *
 * With no live stream, nothing shows how far the ledger goes, and its end could be cut off with the
 * streams that it lists. So that end is accepted together with each stream's own. */
static QlIdText identify_end(const QlReceivedStream *stream, bool is_any_live)
{
    const QlReceivedChain *chain = ql_received_last_chain(stream);
    const QlPositions *arrived = &chain->arrived;
    QlId checksum = chain->opening.id;
    guint64 end[] = {GUINT64_TO_LE((guint64)arrived->top->last),
                     chain->facts.close ? 0 : GUINT64_TO_LE((guint64)stream->facts.proven)};
    ql_checksum_add(&checksum, ql_span(end, sizeof end));
    for (guint i = arrived->parts->len - 1;
         !chain->facts.close && ql_positions_part(arrived, i)->kind != QL_PART_DONE; i--)
        ql_part_bind(ql_positions_part(arrived, i), ql_positions_gap(arrived, i), &checksum);
    if (!is_any_live)
        ql_rank_bind(ql_sender_last_record(stream->sender), &checksum);
    return ql_id_text(&checksum);
}

void ql_silence_count_end(const QlStreamRules *rules, QlReceivedStream *stream, bool is_any_live)
{
    QlIdText identity = identify_end(stream, is_any_live);
    QlWhere where = ql_received_last_chain(stream)->arrived.top->to;
    QlStreamEvent event = {
        QL_SEEN_STOPPED,          where, where, .stream = stream, .after = stream->facts.proven,
        .identity = identity.text};
    if (ql_silence_is_live(rules, stream)) {
        stream->totals.counted++;
    } else {
        event.kind =
            ql_silence_is_recent(rules, stream, event.after) ? QL_SEEN_AHEAD : QL_SEEN_SILENT;
        event.loss = ql_subtotal_lose(&stream->totals, 1, QL_LOSS_SILENT, identity.text);
    }
    if (event.loss || is_stopped(stream))
        ql_rules_tell(rules, event);
}

void ql_silence_count_pause(const QlStreamRules *rules, QlReceivedStream *stream, gint64 from,
                            gint64 to)
{
    gint64 limit = rules->max_silence;
    if (to < rules->since || to - from <= (limit ? limit : ql_received_patience(stream)))
        return;
    QlStreamEvent event = {QL_SEEN_PAUSE, .stream = stream, .after = from, .before = to};
    if (!ql_subtotal_require(&stream->totals, !limit)) {
        g_autofree char *identity =
            g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, from, to);
        event.kind = QL_SEEN_PAUSE_TOO_LONG;
        event.loss = ql_subtotal_lose(&stream->totals, 1, QL_LOSS_SILENCE, identity);
    }
    ql_rules_tell(rules, event);
}
