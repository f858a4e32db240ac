/* What one chain lacks. Whatever is not proven here is reported, or lies past the proven time. */
#include "audit/stream/stream-audit.h"
#include "format/clock.h"

/* Four connections move a message by about 1,000 places. Whoever edits a file chooses the figure.
 */
#define MOST_REACH 4096

typedef struct {
    QlHearing *hearing;
    const QlReceivedChain *chain;
    QlSheet *sheet;
    bool is_at_front, is_last, is_expired;
    gint64 proven;
    QlFront *front;

    /* Of a sender that died. */
    guint64 lost;
    QlWhere lost_at;
    gint64 lost_after;
    /* Binds all that is not proven, for the findings that can be accepted. */
    QlId checksum;
    /* Messages under an aggregate, after the last proven control entry. */
    guint64 unproven;
    QlWhere unproven_from, unproven_to;
    guint64 passed_over; /* such messages anywhere in a chain that has expired */
} Sweep;

static bool is_aggregate(const Sweep *sweep)
{
    return sweep->chain->opening.mode == QL_MODE_AGGREGATE;
}

/* With the gap before it. What is done may grow at its end, as the file does. */
static void bind(QlId *checksum, const QlPart *part, guint32 gap)
{
    guint32 range[] = {GUINT32_TO_LE(gap), GUINT32_TO_LE(part->first),
                       part->kind == QL_PART_DONE ? 0 : GUINT32_TO_LE(part->last)};
    ql_checksum_add(checksum, ql_span(range, sizeof range));
    if (part->kind == QL_PART_DATA)
        ql_checksum_add(checksum, ql_span(&part->sum, sizeof part->sum));
}

/* A chain that was never closed still has its key, with which an intruder could claim any time. */
static gint64 day_end(const QlReceivedChain *chain)
{
    return (gint64)(chain->stream->sender->epoch + (chain->opening.rank >> 32)) * QL_DAY_SECONDS;
}

/* How far from its place a position may have been when the sender or the file was cut off. */
static guint32 reach(const Sweep *sweep)
{
    guint32 displacement = sweep->chain->facts.displacement;
    return displacement > 0 ? MIN(2 * displacement + 16, MOST_REACH) : 0;
}

static bool is_before_files(const Sweep *sweep, guint32 position)
{
    guint32 first_right = sweep->chain->facts.first_right;
    return sweep->is_at_front && (first_right == 0 || position < first_right + reach(sweep));
}

static bool has_died(const QlReceivedChain *chain)
{
    return chain->facts.ending == QL_ENDING_KILLED || chain->facts.ending == QL_ENDING_LOST;
}

/* To take a gap so is to cut the stream there, which the bound on silence then judges. */
static bool may_be_in_flight(const Sweep *sweep, guint32 position, const QlPart *next)
{
    const QlReceivedChain *chain = sweep->chain;
    /* A beat is sent from another thread than the messages, so it overtakes them in any stream. */
    bool is_overtaken_by_beat = next == chain->arrived.top && next->kind == QL_PART_CONTROL;
    /* Whatever the auditor says of the time, no message waits while several beats pass it. */
    bool is_reordered =
        position + reach(sweep) > chain->facts.furthest &&
        chain->facts.last_time - sweep->proven <= ql_received_patience(chain->stream);
    return sweep->is_last && chain->facts.ending == QL_ENDING_NONE &&
           (is_overtaken_by_beat || is_reordered) &&
           sweep->hearing->until - sweep->proven <=
               ql_silence_patience(sweep->hearing, chain->stream);
}

/* The messages that share an interval with the gap before that part, and so cannot be proven. */
static guint64 count_spoiled(const Sweep *sweep, guint index, gint64 *before)
{
    const QlPositions *arrived = &sweep->chain->arrived;
    const QlPart *next = ql_positions_part(arrived, index);
    guint64 count = next->kind == QL_PART_DATA ? next->count : 0;
    for (guint i = index; i < MIN(arrived->parts->len, index + 64) && *before == 0; i++)
        *before = ql_positions_part(arrived, i)->first_time;
    return is_aggregate(sweep) ? count + sweep->unproven : 0;
}

static void report_missing(Sweep *sweep, guint index, guint32 count)
{
    const QlPart *next = ql_positions_part(&sweep->chain->arrived, index);
    QlDraftFinding draft = {QL_KIND_MISSING, .after = sweep->proven,
                            .hint = "check the relays and the collector, and their queues; compare "
                                    "with the host's own logs"};
    draft.entries = count + count_spoiled(sweep, index, &draft.before);
    ql_hearing_report(sweep->hearing, sweep->sheet, next->from, next->from, draft,
                      "%s %s missing before this one: %s %u%s%.0u of chain %s",
                      ql_counted(count, "message", "messages").text, ql_plural(count, "is", "are"),
                      ql_plural(count, "number", "numbers"), next->first - count,
                      count > 1 ? " to " : "", count > 1 ? next->first - 1 : 0,
                      ql_id_text(&sweep->chain->opening.id).text);
}

/* Returns false if the proof ends here. */
static bool judge_gap(Sweep *sweep, guint index, guint32 count)
{
    const QlReceivedChain *chain = sweep->chain;
    const QlPart *next = ql_positions_part(&chain->arrived, index);
    guint32 first = next->first - count;
    if (first > chain->facts.highest)
        return false;
    if (is_before_files(sweep, first)) {
        sweep->front->is_lacking = true;
        sweep->front->positions += count;
    } else if (has_died(chain) && first + reach(sweep) > chain->facts.last_right) {
        sweep->lost_at = sweep->lost ? sweep->lost_at : next->from;
        sweep->lost_after = sweep->lost ? sweep->lost_after : sweep->proven;
        sweep->lost += count;
    } else if (may_be_in_flight(sweep, first, next)) {
        ql_hearing_report(sweep->hearing, sweep->sheet, next->from, next->from,
                          (QlDraftFinding){QL_KIND_LATER},
                          "%s before this one may still be on the way, so the proof ends there",
                          ql_counted(count, "message", "messages").text);
        return false;
    } else {
        report_missing(sweep, index, count);
    }
    return true;
}

static void report_part(Sweep *sweep, const QlPart *part, QlKind kind, const char *message)
{
    QlId checksum = sweep->chain->opening.id;
    bind(&checksum, part, 0);
    QlIdText identity = ql_id_text(&checksum);
    ql_hearing_report(sweep->hearing, sweep->sheet, part->from, part->to,
                      (QlDraftFinding){kind,
                                       .entries = part->kind == QL_PART_DATA ? part->count : 0,
                                       .after = sweep->proven, .identity = identity.text,
                                       .hint = "find out what wrote it"},
                      "%s", message);
}

/* A message cannot have come long before control entries that were made before it. */
static bool is_premature(const QlReceivedChain *chain, const QlPart *part)
{
    QlWhere older = chain->facts.older;
    return part->first > chain->facts.last_control && part->from < older &&
           part->from >> QL_LINE_BITS == older >> QL_LINE_BITS;
}

/* Whether it cannot be among the stream's last lines, which alone may wait for their checkpoint. */
static bool is_astray(const QlReceivedChain *chain, const QlPart *part, guint32 gap)
{
    return part->first > chain->facts.last_control &&
           (gap > MOST_REACH || part->from >> QL_LINE_BITS < chain->facts.older >> QL_LINE_BITS);
}

static void judge_waiting(Sweep *sweep, const QlPart *part, guint32 gap)
{
    if (!is_aggregate(sweep))
        return;
    if (is_premature(sweep->chain, part)) {
        report_part(sweep, part, QL_KIND_INSERTED,
                    "a message here claims a number that the sender had not reached");
    } else if (!sweep->is_expired && is_astray(sweep->chain, part, gap)) {
        report_part(sweep, part, QL_KIND_UNSEALED,
                    "a message here is far from its turn, and no checkpoint covers it");
    } else if (sweep->is_expired && part->is_marked) {
        report_part(
            sweep, part, QL_KIND_UNSEALED,
            "a message here is dated in the window, but its interval is older and is not all here");
    } else {
        sweep->passed_over += sweep->is_expired ? part->count : 0;
        sweep->unproven_from =
            sweep->unproven_from ? MIN(sweep->unproven_from, part->from) : part->from;
        sweep->unproven_to = MAX(sweep->unproven_to, part->to);
        sweep->unproven += part->count;
    }
}

static void judge_part(Sweep *sweep, const QlPart *part, guint32 gap, bool is_proving)
{
    guint32 close = sweep->chain->facts.close;
    if (part->kind == QL_PART_BAD) {
        if (!part->is_marked && part->first <= sweep->chain->facts.highest)
            report_part(sweep, part, QL_KIND_CHANGED,
                        "this message is not what its first sender sealed");
    } else if (close && part->last > close) {
        report_part(sweep, part, QL_KIND_INSERTED,
                    "a message here claims a number after the close of its chain");
    } else if (part->kind == QL_PART_DATA) {
        judge_waiting(sweep, part, gap);
    } else if (is_proving) {
        sweep->proven = part->time ? part->time : sweep->proven;
        sweep->unproven = sweep->unproven_from = sweep->unproven_to = 0;
    }
}

static void report_death(Sweep *sweep)
{
    const QlReceivedChain *chain = sweep->chain;
    QlIdText identity = ql_id_text(&sweep->checksum);
    QlDraftFinding draft = {QL_KIND_SENDER_KILLED, .entries = sweep->lost,
                            .after = sweep->lost_after, .before = chain->facts.last_time,
                            .identity = identity.text};
    if (chain->facts.ending == QL_ENDING_LOST)
        ql_hearing_report(
            sweep->hearing, sweep->sheet, chain->arrived.top->to, chain->arrived.top->to,
            (QlDraftFinding){QL_KIND_POWER_LOSS, .entries = sweep->lost + sweep->unproven,
                             .after = sweep->proven, .identity = identity.text},
            "the host declares that it lost the key of chain %s, so nothing shows where it ends",
            ql_id_text(&chain->opening.id).text);
    else if (sweep->lost > 0)
        ql_hearing_report(
            sweep->hearing, sweep->sheet, sweep->lost_at, sweep->lost_at, draft,
            "the sender declares that it was killed, and %s that it had tagged by then never came",
            ql_counted(sweep->lost, "message", "messages").text);
}

static void report_end(Sweep *sweep)
{
    const QlReceivedChain *chain = sweep->chain;
    if (has_died(chain)) {
        report_death(sweep);
    } else if (chain->facts.ending != QL_ENDING_NONE) {
        return;
    } else if (sweep->is_last) {
        if (sweep->unproven > 0)
            ql_hearing_report(
                sweep->hearing, sweep->sheet, sweep->unproven_from, sweep->unproven_to,
                (QlDraftFinding){QL_KIND_LATER, .entries = sweep->unproven, .after = sweep->proven},
                "the last %s of this stream %s no checkpoint yet, and %s not verified",
                ql_counted(sweep->unproven, "message", "messages").text,
                ql_plural(sweep->unproven, "has", "have"), ql_plural(sweep->unproven, "is", "are"));
    } else if (sweep->is_at_front && !chain->facts.has_traffic) {
        sweep->front->is_lacking = true;
        ql_checksum_add(&sweep->front->checksum, ql_span(&chain->opening.id, sizeof(QlId)));
    } else {
        ql_hearing_report(
            sweep->hearing, sweep->sheet, chain->arrived.top->to, chain->arrived.top->to,
            (QlDraftFinding){QL_KIND_TRUNCATED, .after = sweep->proven},
            "chain %s has no close, though a later one follows, so its end may have been cut off",
            ql_id_text(&chain->opening.id).text);
    }
}

gint64 ql_sweep_chain(QlHearing *hearing, const QlReceivedChain *chain, bool *is_at_front,
                      QlFront *front)
{
    const QlReceivedStream *stream = chain->stream;
    const QlPositions *arrived = &chain->arrived;
    Sweep sweep = {hearing,
                   chain,
                   ql_hearing_sheet(hearing, NULL, stream),
                   .is_at_front = *is_at_front && !chain->facts.has_original,
                   .is_last = chain == ql_received_last_chain(stream),
                   .is_expired = ql_hearing_is_expired(hearing, chain),
                   .proven = chain->opening.time,
                   .front = front,
                   .checksum = chain->opening.id};
    guint64 front_positions = front->positions;
    bool is_proving = true;
    for (guint i = 0; i < arrived->parts->len; i++) {
        const QlPart *part = ql_positions_part(arrived, i);
        guint32 gap = i > 0 ? ql_positions_gap(arrived, i) : 0;
        if (gap > 0 && is_proving && !sweep.is_expired)
            is_proving = judge_gap(&sweep, i, gap);
        judge_part(&sweep, part, gap, is_proving);
        if (arrived->parts->len > 1)
            bind(&sweep.checksum, part, gap);
        if (front->positions > front_positions && is_before_files(&sweep, part->first - gap))
            bind(&front->checksum, part, gap);
    }
    if (chain->facts.ending == QL_ENDING_LOST)
        ql_checksum_add(&sweep.checksum,
                        ql_span(&(guint32){GUINT32_TO_LE(arrived->top->last)}, sizeof(guint32)));
    if (!sweep.is_expired && !chain->opening.is_extended)
        report_end(&sweep);
    if (sweep.passed_over > 0)
        ql_hearing_report(hearing, sweep.sheet, 0, 0,
                          (QlDraftFinding){QL_KIND_EXPIRED, .entries = sweep.passed_over},
                          "%s of chain %s, from before the window, could not be verified",
                          ql_counted(sweep.passed_over, "message", "messages").text,
                          ql_id_text(&chain->opening.id).text);
    *is_at_front = sweep.is_at_front && chain->facts.first_right == 0;
    return MIN(sweep.proven, day_end(chain));
}

/* What a chain lacks before its close, or before its last right interval, has a finding of its own.
 */
QlId ql_sweep_end(const QlReceivedChain *chain, gint64 proven)
{
    const QlPositions *arrived = &chain->arrived;
    QlId checksum = chain->opening.id;
    guint64 end[] = {GUINT64_TO_LE((guint64)arrived->top->last),
                     chain->facts.close ? 0 : GUINT64_TO_LE((guint64)proven)};
    ql_checksum_add(&checksum, ql_span(end, sizeof end));
    for (guint i = arrived->parts->len - 1;
         !chain->facts.close && ql_positions_part(arrived, i)->kind != QL_PART_DONE; i--)
        bind(&checksum, ql_positions_part(arrived, i), ql_positions_gap(arrived, i));
    return checksum;
}
