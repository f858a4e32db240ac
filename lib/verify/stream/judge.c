#include "verify/stream/judge.h"

static const char changed[] = "this message is not what was sealed";

void ql_judge_settled(gpointer owner, const QlSettled *settled)
{
    QlFlowChain *chain = owner;
    struct QlChainFacts *facts = &chain->facts;
    QlCensus *census = chain->flow->sender->census;
    if (!settled->is_right) {
        census->calls->fault(census->data,
                             &(QlFault){QL_KIND_CHANGED, chain->flow->sender, chain->flow,
                                        settled->from, settled->to, settled->count, settled->after,
                                        settled->before,
                                        "one or more of this stream's messages between two "
                                        "checkpoints are not what was sealed"});
        return;
    }
    if (census->calls->proven)
        census->calls->proven(census->data, chain, settled);
    if (chain->opening.mode == QL_MODE_AGGREGATE)
        facts->entries += settled->count;
    if (settled->position == facts->close)
        return;
    facts->first_right =
        facts->first_right ? MIN(facts->first_right, settled->position) : settled->position;
    facts->last_right = MAX(facts->last_right, settled->position);
}

void ql_judge_count(QlFlowChain *chain, guint32 position, bool is_authentic)
{
    struct QlChainFacts *facts = &chain->facts;
    if (position < facts->furthest) {
        facts->reordered++;
        facts->displacement = MAX(facts->displacement, facts->furthest - position);
    }
    facts->furthest = MAX(facts->furthest, position);
    if (is_authentic)
        facts->highest = MAX(facts->highest, position);
}

/* What can be told with no key. */
static const char *find_misfit(const QlFlowChain *chain, const QlSeal *seal,
                               const QlMessage *message)
{
    const QlHost *host = chain->host;
    bool is_own_name = ql_host_is(message->host, host->name, host->length);
    if (seal->by.length == 0 && !is_own_name)
        return "this message names another host than the one that it was sealed with; if all do, "
               "a daemon on the way lacks keep-hostname(yes)";
    if (chain->facts.close && seal->position >= chain->facts.close)
        return "this message claims a number after the close of its chain";
    bool fits = seal->has_tag == (chain->opening.mode == QL_MODE_TAGS) &&
                ql_seal_fits_time(seal, message->time) &&
                (seal->by.length == 0 || (!is_own_name && ql_span_is(seal->by, host->name)));
    return fits ? NULL : changed;
}

/* As one word, so that its time says nothing of the right tag. */
static bool is_tag_right(const QlSeal *seal, const QlBlock *tag)
{
    guint64 given;
    guint64 right;
    memcpy(&given, seal->tag, sizeof given);
    memcpy(&right, tag, sizeof right);
    return given == right;
}

static QlSign take_position(QlCensus *census, QlFlowChain *chain, const QlSeal *seal, QlPart *part,
                            bool is_free)
{
    const QlCensusCalls *calls = census->calls;
    if (seal->has_tag ? !is_tag_right(seal, &part->sum)
                      : calls->compare && !calls->compare(census->data, chain, seal->position,
                                                          &part->sum, !is_free))
        return QL_SIGN_WRONG;
    if (!chain->facts.has_traffic)
        chain->facts.has_traffic = chain->flow->is_present = true;
    chain->facts.duplicates += !is_free;
    if (is_free) {
        chain->facts.entries += seal->has_tag ? part->count : 0;
        ql_judge_count(chain, seal->position, seal->has_tag);
        ql_track_add(&chain->track, part, NULL);
    }
    return seal->has_tag ? QL_SIGN_RIGHT : QL_SIGN_PENDING;
}

static QlSign check_tag(QlCensus *census, QlFlowChain *chain, const QlArriving *arriving,
                        const QlJudgement *judgement, guint index)
{
    const QlSeal *seal = &judgement->seals.seals[index];
    QlPart part = {seal->position,
                   seal->position,
                   QL_PART_DATA,
                   .count = !judgement->source,
                   .from = arriving->where,
                   .to = arriving->where,
                   .is_marked = arriving->is_marked};
    QlLook look = ql_track_look(&chain->track, seal->position, &part.after);
    if (look >= QL_LOOK_ERASED)
        return look == QL_LOOK_ERASED ? QL_SIGN_ERASED : QL_SIGN_UNTRIED;
    QlSpan entry = ql_seal_entry(arriving->message, arriving->data, &judgement->seals, index,
                                 seal->fraction, census->entry);
    ql_entry_seal(&part.after, entry.data, entry.length, &part.after, &part.sum);
    return take_position(census, chain, seal, &part, look == QL_LOOK_FREE);
}

static void check_seal(QlCensus *census, const QlArriving *arriving, const QlJudgement *judgement,
                       guint index, QlCheck *check)
{
    const QlSeal *seal = &judgement->seals.seals[index];
    QlText host = seal->by.length ? ql_text_of_span(seal->by) : arriving->message->host;
    QlFlowChain *chain = ql_census_find_chain(census, seal->label, host);
    *check = (QlCheck){.host = chain ? chain->host : NULL,
                       .chain = chain,
                       .label = seal->label,
                       .position = seal->position,
                       .name = host};
    if (!chain)
        check->sign = ql_census_covers(census, host) ? QL_SIGN_UNKNOWN : QL_SIGN_UNCOVERED;
    else if (chain->opening.is_extended)
        check->sign = QL_SIGN_UNTRIED;
    else if ((check->reason = find_misfit(chain, seal, arriving->message)))
        check->sign = QL_SIGN_WRONG;
    else if ((check->sign = check_tag(census, chain, arriving, judgement, index)) == QL_SIGN_WRONG)
        check->reason = changed;
}

/* Takes in the check after the last. A seal that is right covers those before it, and makes a wrong
 * one mere text. */
static inline void count_check(QlJudgement *judgement)
{
    const QlCheck *check = &judgement->checks[judgement->count++];
    if (check->sign > QL_SIGN_ERASED) {
        if (!judgement->flaw || check->sign < judgement->flaw->sign)
            judgement->flaw = check;
        return;
    }
    judgement->source = judgement->source ? judgement->source : check;
    /* Anyone can write a seal whose key is gone. */
    if (check->sign != QL_SIGN_ERASED)
        judgement->flaw = NULL;
}

static void add_check(QlJudgement *judgement, QlCheck check)
{
    judgement->checks[judgement->count] = check;
    count_check(judgement);
}

void ql_judge(QlCensus *census, const QlArriving *arriving, QlJudgement *judgement)
{
    QlSeals *seals = &judgement->seals;
    judgement->count = 0;
    judgement->source = judgement->flaw = NULL;
    judgement->is_control = false;
    if (!ql_seals_find(arriving->data, seals)) {
        bool is_covered = ql_census_covers(census, arriving->message->host);
        add_check(judgement, (QlCheck){is_covered ? QL_SIGN_WRONG : QL_SIGN_UNCOVERED,
                                       .reason = "this message's seal is garbled"});
        seals->count = 0;
        return;
    }
    judgement->is_control = ql_control_is_claimed(arriving->message) &&
                            arriving->data->count == seals->count + (seals->count > 0);
    if (judgement->is_control)
        add_check(judgement, ql_judge_control(census, arriving));
    for (guint i = 0; i < seals->count; i++) {
        check_seal(census, arriving, judgement, i, &judgement->checks[judgement->count]);
        count_check(judgement);
    }
    if (judgement->count == 0)
        add_check(judgement, (QlCheck){QL_SIGN_NONE});
    if (census->calls->judged)
        census->calls->judged(census->data, arriving, judgement);
}

QlHost *ql_judge_impersonated(const QlCensus *census, const QlCheck *source, QlText name)
{
    if (!source->host || ql_host_is(name, source->host->name, source->host->length))
        return NULL;
    return ql_census_find_host(census, name, !ql_host_answers_to(source->host, name));
}
