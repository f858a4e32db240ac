#include "prove/stream/messages.h"

#include "prove/stream/controls.h"

/* What can be told with no key. */
static QlSeen find_misfit(const QlReceivedChain *chain, const QlSeal *seal,
                          const QlMessage *message)
{
    const QlHost *host = chain->host;
    bool is_own_name = ql_host_is(message->host, host->name, host->length);
    if (seal->by.length == 0 && !is_own_name)
        return QL_SEEN_OTHER_HOST;
    if (chain->facts.close && seal->position >= chain->facts.close)
        return QL_SEEN_AFTER_CLOSE;
    bool fits = seal->has_tag == (chain->opening.mode == QL_MODE_TAGS) &&
                ql_seal_fits_time(seal, message->time) &&
                (seal->by.length == 0 || (!is_own_name && ql_span_is(seal->by, host->name)));
    return fits ? QL_SEEN_NOTHING : QL_SEEN_MESSAGE_CHANGED;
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

static QlSealStatus take_position(QlSenders *senders, QlReceivedChain *chain, const QlSeal *seal,
                                  QlPart *part, bool is_free)
{
    const QlSendersCalls *calls = senders->calls;
    if (seal->has_tag ? !is_tag_right(seal, &part->sum)
                      : calls->compare && !calls->compare(senders->data, chain, seal->position,
                                                          &part->sum, !is_free))
        return QL_SEAL_WRONG;
    if (!chain->facts.has_traffic)
        chain->facts.has_traffic = chain->stream->is_present = true;
    chain->facts.duplicates += !is_free;
    if (is_free) {
        chain->facts.entries += seal->has_tag ? part->count : 0;
        ql_received_count(chain, seal->position, seal->has_tag);
        ql_positions_add(&chain->arrived, part, NULL);
    }
    return seal->has_tag ? QL_SEAL_RIGHT : QL_SEAL_PENDING;
}

static QlSealStatus check_tag(QlSenders *senders, QlReceivedChain *chain,
                              const QlArriving *arriving, const QlMessageCheck *checked,
                              guint index)
{
    const QlSeal *seal = &checked->seals.seals[index];
    QlPart part = {seal->position,
                   seal->position,
                   QL_PART_DATA,
                   .count = !checked->source,
                   .from = arriving->where,
                   .to = arriving->where,
                   .is_marked = arriving->is_marked};
    QlLook look = ql_positions_look(&chain->arrived, seal->position, &part.after);
    if (look >= QL_LOOK_ERASED)
        return look == QL_LOOK_ERASED ? QL_SEAL_ERASED : QL_SEAL_UNTRIED;
    QlSpan entry = ql_seal_entry(arriving->message, arriving->data, &checked->seals, index,
                                 seal->fraction, senders->entry);
    ql_entry_seal(&part.after, entry.data, entry.length, &part.after, &part.sum);
    return take_position(senders, chain, seal, &part, look == QL_LOOK_FREE);
}

static void check_seal(QlSenders *senders, const QlArriving *arriving,
                       const QlMessageCheck *checked, guint index, QlSealCheck *check)
{
    const QlSeal *seal = &checked->seals.seals[index];
    QlText host = seal->by.length ? ql_text_of_span(seal->by) : arriving->message->host;
    QlReceivedChain *chain = ql_senders_find_chain(senders, seal->label, host);
    *check = (QlSealCheck){.host = chain ? chain->host : NULL,
                           .chain = chain,
                           .label = seal->label,
                           .position = seal->position,
                           .name = host};
    if (!chain)
        check->status = ql_senders_covers(senders, host) ? QL_SEAL_UNKNOWN : QL_SEAL_UNCOVERED;
    else if (chain->opening.is_extended)
        check->status = QL_SEAL_UNTRIED;
    else if ((check->reason = find_misfit(chain, seal, arriving->message)))
        check->status = QL_SEAL_WRONG;
    else if ((check->status = check_tag(senders, chain, arriving, checked, index)) == QL_SEAL_WRONG)
        check->reason = QL_SEEN_MESSAGE_CHANGED;
}

/* Takes in the check after the last. A seal that is right covers those before it, and makes a wrong
 * one mere text. */
static inline void count_check(QlMessageCheck *checked)
{
    const QlSealCheck *check = &checked->checks[checked->count++];
    if (check->status > QL_SEAL_ERASED) {
        if (!checked->flaw || check->status < checked->flaw->status)
            checked->flaw = check;
        return;
    }
    checked->source = checked->source ? checked->source : check;
    /* Anyone can write a seal whose key is gone. */
    if (check->status != QL_SEAL_ERASED)
        checked->flaw = NULL;
}

static void add_check(QlMessageCheck *checked, QlSealCheck check)
{
    checked->checks[checked->count] = check;
    count_check(checked);
}

void ql_message_check(QlSenders *senders, const QlArriving *arriving, QlMessageCheck *checked)
{
    QlSeals *seals = &checked->seals;
    checked->count = 0;
    checked->source = checked->flaw = NULL;
    checked->is_control = false;
    if (!ql_seals_find(arriving->data, seals)) {
        bool is_covered = ql_senders_covers(senders, arriving->message->host);
        add_check(checked, (QlSealCheck){is_covered ? QL_SEAL_WRONG : QL_SEAL_UNCOVERED,
                                         .reason = QL_SEEN_SEAL_GARBLED});
        seals->count = 0;
        return;
    }
    checked->is_control = ql_control_is_claimed(arriving->message) &&
                          arriving->data->count == seals->count + (seals->count > 0);
    if (checked->is_control)
        add_check(checked, ql_control_check(senders, arriving));
    for (guint i = 0; i < seals->count; i++) {
        check_seal(senders, arriving, checked, i, &checked->checks[checked->count]);
        count_check(checked);
    }
    if (checked->count == 0)
        add_check(checked, (QlSealCheck){QL_SEAL_NONE});
}

QlHost *ql_message_impersonated(const QlSenders *senders, const QlSealCheck *source, QlText name)
{
    if (!source->host || ql_host_is(name, source->host->name, source->host->length))
        return NULL;
    return ql_senders_find_host(senders, name, !ql_host_answers_to(source->host, name));
}
