#include "prove/stream/chain-gaps.h"

#include "prove/stream/silence.h"

/* Four connections move a message by about 1,000 places. Whoever edits a file chooses the figure.
 */
#define MOST_REACH 4096

/* Messages under an aggregate, after the last proven control entry. */
typedef struct {
    guint64 positions, entries;
    QlWhere from, to;
    guint64 *loss; /* the positions of the loss that has a gap of their interval, or NULL */
} Waiting;

/* A pass over one chain's parts. */
typedef struct {
    const QlStreamRules *rules;
    const QlReceivedChain *chain;
    QlSubtotal *totals;
    QlLateStart *start;
    bool is_at_front, is_last, is_expired;
    gint64 proven;
    Waiting waiting;
    guint64 passed_over;  /* waiting entries of a chain that has expired */
    guint64 before_files; /* positions that go to the late start */
    QlId checksum;        /* binds all that is not proven */
    struct {
        guint64 positions, messages;
        QlWhere where;
        gint64 after;
    } crash;
} Pass;

static void tell(const Pass *pass, QlStreamEvent event)
{
    event.chain = pass->chain;
    ql_rules_tell(pass->rules, event);
}

/* A chain that was never closed still has its key, with which an intruder could claim any time. */
static gint64 day_end(const QlReceivedChain *chain)
{
    return (gint64)(chain->stream->sender->epoch + (chain->opening.rank >> 32)) * QL_DAY_SECONDS;
}

/* How far from its place a position may have been when the sender or the file was cut off. */
static guint32 reach(const Pass *pass)
{
    guint32 displacement = pass->chain->facts.displacement;
    return displacement > 0 ? MIN(2 * displacement + 16, MOST_REACH) : 0;
}

static bool is_before_files(const Pass *pass, guint32 position)
{
    guint32 first_right = pass->chain->facts.first_right;
    return pass->is_at_front && (first_right == 0 || position < first_right + reach(pass));
}

static bool is_in_crash(const Pass *pass, guint32 position)
{
    const struct QlChainFacts *facts = &pass->chain->facts;
    return (facts->ending == QL_ENDING_KILLED || facts->ending == QL_ENDING_LOST) &&
           position + reach(pass) > facts->last_right;
}

/* To take a gap so is to cut the stream there, which the bound on silence then judges. */
static bool may_be_in_flight(const Pass *pass, guint32 position, const QlPart *next)
{
    const QlReceivedChain *chain = pass->chain;
    /* A beat is sent from another thread than the messages, so it overtakes them in any stream. */
    bool is_overtaken_by_beat = next == chain->arrived.top && next->kind == QL_PART_CONTROL;
    /* Whatever the auditor says of the time, no message waits while several beats pass it. */
    bool is_reordered =
        position + reach(pass) > chain->facts.furthest &&
        chain->facts.last_time - pass->proven <= ql_received_patience(chain->stream);
    return pass->is_last && chain->facts.ending == QL_ENDING_NONE &&
           (is_overtaken_by_beat || is_reordered) &&
           pass->rules->until - pass->proven <= ql_silence_patience(pass->rules, chain->stream);
}

/* Returns false if the proof ends here. */
static bool count_gap(Pass *pass, guint index, guint32 count)
{
    const QlPart *next = ql_positions_part(&pass->chain->arrived, index);
    guint32 first = next->first - count;
    if (first > pass->chain->facts.highest)
        return false;
    if (is_before_files(pass, first)) {
        pass->start->messages += count;
        pass->before_files += count;
        pass->waiting.loss = &pass->before_files;
    } else if (is_in_crash(pass, first)) {
        if (pass->crash.messages == 0) {
            pass->crash.where = next->from;
            pass->crash.after = pass->proven;
        }
        pass->crash.messages += count;
        pass->crash.positions += count;
        pass->waiting.loss = &pass->crash.positions;
    } else if (may_be_in_flight(pass, first, next)) {
        tell(pass, (QlStreamEvent){QL_SEEN_GAP_IN_FLIGHT, next->from, next->from, .count = count});
        return false;
    } else {
        tell(pass, (QlStreamEvent){QL_SEEN_GAP, next->from, next->from,
                                   .entries = count + pass->waiting.entries, .after = pass->proven,
                                   .count = count, .number = index});
    }
    return true;
}

static QlIdText identify_part(const Pass *pass, const QlPart *part)
{
    QlId checksum = pass->chain->opening.id;
    ql_part_bind(part, 0, &checksum);
    return ql_id_text(&checksum);
}

static void tell_part(const Pass *pass, const QlPart *part, QlSeen kind, const QlLoss *loss)
{
    QlIdText identity = identify_part(pass, part);
    tell(pass, (QlStreamEvent){kind, part->from, part->to,
                               .entries = part->kind == QL_PART_DATA ? part->count : 0,
                               .after = pass->proven, .identity = identity.text, .loss = loss});
}

static const QlLoss *lose_part(const Pass *pass, const QlPart *part)
{
    return ql_subtotal_lose(pass->totals, ql_part_length(part), QL_LOSS_UNSEALED,
                            identify_part(pass, part).text);
}

/* A message cannot have come long before control entries that were made before it. */
static bool is_premature(const QlReceivedChain *chain, const QlPart *part)
{
    QlWhere older = chain->facts.older;
    return part->first > chain->facts.last_control && part->from < older &&
           ql_where_file(part->from) == ql_where_file(older);
}

/* Whether it cannot be among the stream's last lines, which alone may wait for their checkpoint. */
static bool is_far_off(const QlReceivedChain *chain, const QlPart *part, guint32 gap)
{
    return part->first > chain->facts.last_control &&
           (gap > MOST_REACH || ql_where_file(part->from) < ql_where_file(chain->facts.older));
}

static void count_aggregated(Pass *pass, const QlPart *part, guint32 gap)
{
    Waiting *waiting = &pass->waiting;
    if (is_premature(pass->chain, part)) {
        tell_part(pass, part, QL_SEEN_PART_PREMATURE, NULL);
    } else if (pass->is_expired && part->is_marked) {
        tell_part(pass, part, QL_SEEN_PART_IN_OLD_INTERVAL, lose_part(pass, part));
    } else if (pass->is_expired) {
        pass->passed_over += part->count;
        pass->totals->counted += ql_part_length(part);
    } else if (is_far_off(pass->chain, part, gap)) {
        tell_part(pass, part, QL_SEEN_PART_FAR_OFF, lose_part(pass, part));
    } else {
        waiting->from = waiting->from ? MIN(waiting->from, part->from) : part->from;
        waiting->to = MAX(waiting->to, part->to);
        waiting->entries += part->count;
        waiting->positions += ql_part_length(part);
    }
}

/* Messages that still wait when their interval ends can only be part of a loss. */
static void end_interval(Pass *pass, const QlPart *part)
{
    if (pass->waiting.loss)
        *pass->waiting.loss += pass->waiting.positions;
    pass->waiting = (Waiting){0};
    pass->proven = part->time ? part->time : pass->proven;
}

static void count_part(Pass *pass, const QlPart *part, guint32 gap, bool is_proving)
{
    const struct QlChainFacts *facts = &pass->chain->facts;
    if (part->kind == QL_PART_BAD) {
        if (part->first > facts->highest)
            pass->totals->counted++;
        else if (!part->is_marked)
            tell_part(pass, part, QL_SEEN_FIRST_SEAL_WRONG, NULL);
    } else if (!ql_subtotal_require(pass->totals, !facts->close || part->last <= facts->close)) {
        tell_part(pass, part, QL_SEEN_PART_AFTER_CLOSE, NULL);
    } else if (part->kind == QL_PART_DATA && pass->chain->opening.mode == QL_MODE_AGGREGATE) {
        count_aggregated(pass, part, gap);
    } else {
        /* Each of these has a tag of its own that is right. */
        if (part->kind != QL_PART_DONE)
            pass->totals->counted += ql_part_length(part);
        if (part->kind != QL_PART_DATA && is_proving)
            end_interval(pass, part);
    }
}

static void count_parts(Pass *pass)
{
    const QlPositions *arrived = &pass->chain->arrived;
    bool is_proving = true;
    for (guint i = 0; i < arrived->parts->len; i++) {
        const QlPart *part = ql_positions_part(arrived, i);
        guint32 gap = i > 0 ? ql_positions_gap(arrived, i) : 0;
        if (gap > 0 && is_proving && !pass->is_expired)
            is_proving = count_gap(pass, i, gap);
        if (pass->is_expired || !is_proving)
            pass->totals->counted += gap;
        count_part(pass, part, gap, is_proving);
        if (arrived->parts->len > 1)
            ql_part_bind(part, gap, &pass->checksum);
        if (pass->before_files > 0 && is_before_files(pass, part->first - gap))
            ql_part_bind(part, gap, &pass->start->checksum);
    }
}

static void lose_end(Pass *pass)
{
    const QlPart *top = pass->chain->arrived.top;
    ql_checksum_add(&pass->checksum,
                    ql_span(&(guint32){GUINT32_TO_LE(top->last)}, sizeof(guint32)));
    const QlLoss *loss =
        ql_subtotal_lose(pass->totals, pass->crash.positions + pass->waiting.positions + 1,
                         QL_LOSS_POWER, ql_id_text(&pass->checksum).text);
    tell(pass, (QlStreamEvent){QL_SEEN_KEY_LOST, top->to, top->to,
                               .entries = pass->crash.messages + pass->waiting.entries,
                               .after = pass->proven, .loss = loss});
}

static void count_close(Pass *pass)
{
    pass->totals->counted++;
    if (pass->crash.messages == 0)
        return;
    const QlLoss *loss = ql_subtotal_lose(pass->totals, pass->crash.positions,
                                          QL_LOSS_SENDER_KILLED, ql_id_text(&pass->checksum).text);
    tell(pass, (QlStreamEvent){QL_SEEN_SENDER_KILLED, pass->crash.where, pass->crash.where,
                               .entries = pass->crash.messages, .after = pass->crash.after,
                               .before = pass->chain->facts.last_time, .loss = loss});
}

static void count_end(Pass *pass)
{
    const QlReceivedChain *chain = pass->chain;
    const Waiting *waiting = &pass->waiting;
    if (chain->facts.close) {
        count_close(pass);
    } else if (chain->facts.ending == QL_ENDING_LOST) {
        lose_end(pass);
    } else if (pass->is_last) {
        pass->totals->counted += waiting->positions + 1;
        if (waiting->entries > 0)
            tell(pass, (QlStreamEvent){QL_SEEN_NO_CHECKPOINT_YET, waiting->from, waiting->to,
                                       .entries = waiting->entries, .after = pass->proven});
    } else if (pass->is_at_front && !chain->facts.has_traffic) {
        pass->before_files++;
        ql_checksum_add(&pass->start->checksum, ql_span(&chain->opening.id, sizeof(QlId)));
    } else {
        tell(pass, (QlStreamEvent){QL_SEEN_NO_CLOSE, chain->arrived.top->to, chain->arrived.top->to,
                                   .after = pass->proven});
    }
}

gint64 ql_chain_gaps_count(const QlStreamRules *rules, const QlReceivedChain *chain,
                           bool *is_at_front, QlLateStart *start)
{
    Pass pass = {rules,
                 chain,
                 &chain->stream->totals,
                 start,
                 .is_at_front = *is_at_front && !chain->facts.has_original,
                 .is_last = chain == ql_received_last_chain(chain->stream),
                 .is_expired = ql_rules_is_expired(rules, chain),
                 .proven = chain->opening.time,
                 .checksum = chain->opening.id};
    count_parts(&pass);
    if (pass.is_expired)
        pass.totals->counted++;
    else if (!chain->opening.is_extended)
        count_end(&pass);
    if (pass.passed_over > 0)
        tell(&pass, (QlStreamEvent){QL_SEEN_CHAIN_EXPIRED, .entries = pass.passed_over});
    ql_subtotal_move(pass.totals, &chain->host->totals, pass.before_files);
    start->due += pass.before_files;
    *is_at_front = pass.is_at_front && chain->facts.first_right == 0;
    return MIN(pass.proven, day_end(chain));
}
