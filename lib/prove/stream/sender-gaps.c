#include "prove/stream/sender-gaps.h"

#include "prove/stream/chain-gaps.h"
#include "prove/stream/ledger-gaps.h"
#include "prove/stream/silence.h"

/* Its start, and each volume's records and end. */
static guint64 ledger_size(const QlSender *sender)
{
    guint64 size = 1;
    for (guint i = 0; i < sender->volumes->len; i++)
        size += ((QlReceivedVolume *)sender->volumes->pdata[i])->arrived.top->last + 1;
    return size;
}

/* A stream must account for its end, and for each chain's positions and end. */
void ql_sender_add_due(const QlSender *sender)
{
    sender->host->totals.due += ledger_size(sender);
    for (guint i = 0; i < sender->streams->len; i++) {
        QlReceivedStream *stream = sender->streams->pdata[i];
        stream->totals.due++;
        for (guint k = 0; k < stream->chains->len; k++) {
            stream->totals.due += ql_received_chain(stream, k)->arrived.top->last + 1;
            stream->totals.counted += ql_received_chain(stream, k)->facts.right;
        }
    }
}

/* All that is due of a stream but the intervals that have been judged. */
static guint64 unjudged_size(const QlReceivedStream *stream)
{
    guint64 size = 1;
    for (guint i = 0; i < stream->chains->len; i++) {
        const QlPositions *arrived = &ql_received_chain(stream, i)->arrived;
        size += arrived->top->last + 1;
        for (guint k = 0; k < arrived->parts->len; k++)
            if (ql_positions_part(arrived, k)->kind == QL_PART_DONE)
                size -= ql_part_length(ql_positions_part(arrived, k));
    }
    return size;
}

void ql_sender_count_expired(const QlSender *sender)
{
    sender->host->totals.counted += ledger_size(sender);
    for (guint i = 0; i < sender->streams->len; i++) {
        QlReceivedStream *stream = sender->streams->pdata[i];
        stream->totals.counted += unjudged_size(stream);
    }
}

static void count_unsealed(const QlStreamRules *rules, const QlReceivedChain *chain)
{
    const struct QlOpening *opening = &chain->opening;
    QlSubtotal *totals = &chain->stream->totals;
    if (ql_subtotal_require(totals, opening->unsealed == 0 || opening->time < rules->since))
        return;
    const QlLoss *loss =
        ql_subtotal_lose(totals, 1, QL_LOSS_UNSEALED, ql_id_text(&opening->id).text);
    ql_rules_tell(rules, (QlStreamEvent){QL_SEEN_DECLARED_UNSEALED, .chain = chain,
                                         .entries = opening->unsealed, .before = opening->time,
                                         .loss = loss});
}

static void count_chains(const QlStreamRules *rules, QlReceivedStream *stream, QlLateStart *start)
{
    bool is_at_front = true;
    stream->facts.is_listed = stream->facts.is_checked = true;
    for (guint i = 0; i < stream->chains->len; i++) {
        const QlReceivedChain *chain = ql_received_chain(stream, i);
        if (i > 0 && ql_received_chain(stream, i - 1)->facts.close)
            ql_silence_count_pause(rules, stream, stream->facts.proven, chain->opening.time);
        if (i == 0 && chain->opening.has_previous && rules->since != QL_NO_TIME)
            ql_silence_count_pause(rules, stream, rules->since, chain->opening.time);
        count_unsealed(rules, chain);
        stream->facts.proven = ql_chain_gaps_count(rules, chain, &is_at_front, start);
    }
}

/* Its first beat may be yet to come, and nothing of it is proven until then. */
static bool is_new(const QlStreamRules *rules, const QlReceivedChain *chain)
{
    return !chain->facts.close && chain == ql_received_last_chain(chain->stream) &&
           ql_silence_is_recent(rules, chain->stream, chain->opening.time) &&
           chain->opening.time - rules->until <= ql_silence_patience(rules, chain->stream);
}

/* Every stream carries the records of the others, which may go to other collectors. */
static void count_absent(const QlStreamRules *rules, QlReceivedStream *stream)
{
    guint excused = 0;
    for (; excused < stream->chains->len; excused++) {
        const QlReceivedChain *chain = ql_received_chain(stream, excused);
        if (is_new(rules, chain)) {
            stream->facts.is_listed = true;
            stream->facts.proven = chain->opening.time;
        } else if (!ql_rules_is_expired(rules, chain) && chain->facts.close != 1) {
            break;
        }
    }
    if (excused == stream->chains->len) {
        stream->totals.counted += unjudged_size(stream);
        return;
    }
    const QlLoss *loss =
        ql_subtotal_lose(&stream->totals, unjudged_size(stream), QL_LOSS_MISSING_STREAM,
                         ql_id_text(&stream->sender->installation).text);
    ql_rules_tell(rules, (QlStreamEvent){QL_SEEN_STREAM_ABSENT, .stream = stream, .loss = loss});
}

/* Returns whether one is live. */
static bool count_streams(const QlStreamRules *rules, const GPtrArray *streams, QlLateStart *start)
{
    bool is_any_here = false;
    for (guint i = 0; i < streams->len; i++)
        is_any_here |= ((QlReceivedStream *)streams->pdata[i])->is_present;
    bool is_live = false;
    for (guint i = 0; i < streams->len; i++) {
        QlReceivedStream *stream = streams->pdata[i];
        if (is_any_here && !stream->is_present) {
            count_absent(rules, stream);
        } else {
            count_chains(rules, stream, start);
            is_live |= ql_silence_is_live(rules, stream);
        }
    }
    for (guint i = 0; i < streams->len; i++)
        if (((QlReceivedStream *)streams->pdata[i])->facts.is_checked)
            ql_silence_count_end(rules, streams->pdata[i], is_live);
    return is_live;
}

/* Only what is missing from before the window can be accepted. */
static void count_late_start(const QlStreamRules *rules, const QlSender *sender,
                             const QlLateStart *start)
{
    QlHost *host = sender->host;
    QlIdText identity = ql_id_text(&start->checksum);
    QlStreamEvent event = {
        QL_SEEN_STARTS_IN_WINDOW,   host->first_proven,
        host->first_proven,         .sender = sender,
        .entries = start->messages, .before = sender->earliest < QL_TIME_MAX ? sender->earliest : 0,
        .identity = identity.text};
    if (rules->since == QL_NO_TIME || sender->earliest <= rules->since || host->has_early_lines) {
        event.kind = rules->since == QL_NO_TIME ? QL_SEEN_STARTS_LATE : QL_SEEN_STARTS_ON_FIRST_DAY;
        event.loss =
            ql_subtotal_lose(&host->totals, start->due + 1, QL_LOSS_OLDEST_MISSING, identity.text);
    }
    ql_rules_tell(rules, event);
}

bool ql_sender_count(const QlStreamRules *rules, const QlSender *sender)
{
    QlLateStart start = {.checksum = sender->installation};
    /* A lack is named by one of its ends, and must not grow at the other once it is accepted. */
    ql_rank_bind(sender->first_original, &start.checksum);
    ql_ledger_gaps_count(rules, sender, &start);
    bool is_live = count_streams(rules, sender->streams, &start);
    if (start.due > 0)
        count_late_start(rules, sender, &start);
    else if (sender->streams->len > 0)
        sender->host->totals.counted++;
    else
        ql_rules_tell(rules, (QlStreamEvent){QL_SEEN_NO_STREAM, .sender = sender});
    return is_live;
}
