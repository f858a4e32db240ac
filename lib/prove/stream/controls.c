#include "prove/stream/controls.h"

#include "prove/stream/ledger-keys.h"

/* No daemon reorders messages by more seconds than this. */
#define WELL_APART 10

static QlText host_of(const QlControl *control)
{
    return ql_text_of_span(ql_span_of(control->host));
}

static QlReceivedChain *find_chain(const QlSenders *senders, const QlControl *control)
{
    QlReceivedChain *chain =
        g_hash_table_lookup(senders->chains, &(guint64){ql_seal_label(&control->chain)});
    while (chain && !(ql_id_equal(&chain->opening.id, &control->chain) &&
                      g_str_equal(chain->host->name, control->host)))
        chain = chain->twin;
    return chain;
}

static void require(const QlReceivedChain *chain, bool holds, QlSeen fault, QlWhere where)
{
    ql_sender_require(chain->stream->sender, holds,
                      (QlStreamEvent){fault, where, where, chain, chain->stream});
}

static void note_arrival(QlReceivedStream *stream)
{
    stream->heard = stream->sender->all->shared.now;
    stream->has_spoken = true;
}

static void note_time(QlReceivedChain *chain, const QlControl *control, QlWhere where)
{
    struct QlChainFacts *facts = &chain->facts;
    QlSender *sender = chain->stream->sender;
    QlSenders *senders = sender->all;
    if (control->position > facts->last_control) {
        facts->last_control = (guint32)control->position;
        facts->last_time = control->time;
    }
    if (control->time >= facts->newer_time + WELL_APART) {
        facts->older = facts->newer;
        facts->newer = where;
        facts->newer_time = control->time;
    }
    if (control->kind == QL_CONTROL_CHECKPOINT) {
        sender->earliest = MIN(sender->earliest, control->before);
        sender->last_sent =
            MAX(sender->last_sent, ql_record_rank(control->volume, control->record));
    }
    note_arrival(chain->stream);
    if (senders->calls->beat)
        senders->calls->beat(senders->data, chain->stream, control->before, control->time);
}

static QlEnding ending_of(const QlControl *last)
{
    if (g_str_equal(last->why, "recovered"))
        return QL_ENDING_KILLED;
    return g_str_equal(last->why, "stop") ? QL_ENDING_STOPPED : QL_ENDING_CLOSED;
}

static QlSealStatus take_entry(QlReceivedChain *chain, const QlControl *control, QlWhere where)
{
    guint32 position = (guint32)control->position;
    QlBlock before;
    if (chain->facts.close && position > chain->facts.close && chain->arrived.shared->is_forward)
        return QL_SEAL_WRONG;
    QlLook look = ql_positions_look(&chain->arrived, position, &before);
    if (look >= QL_LOOK_ERASED)
        return look == QL_LOOK_ERASED ? QL_SEAL_ERASED : QL_SEAL_UNTRIED;
    if (!ql_control_is_authentic(control, &before))
        return QL_SEAL_WRONG;
    require(chain, !control->extended, QL_SEEN_LATER_CONTROL, where);
    if (control->kind == QL_CONTROL_LAST &&
        (!chain->facts.close || position < chain->facts.close)) {
        chain->facts.close = position;
        chain->facts.ending = ending_of(control);
    }
    if (control->kind == QL_CONTROL_CHECKPOINT)
        chain->facts.has_traffic = chain->stream->is_present = true;
    require(chain, look != QL_LOOK_TAKEN_BY_DATA, QL_SEEN_POSITION_TAKEN, where);
    if (look != QL_LOOK_FREE)
        return QL_SEAL_RIGHT;
    QlPart part = {position,
                   position,
                   QL_PART_CONTROL,
                   (guint32)control->since,
                   .sum = control->proof.commit,
                   .from = where,
                   .to = where,
                   .first_time = control->time,
                   .time = control->time};
    ql_state_derive(&before, QL_USE_NEXT, &part.after);
    ql_received_count(chain, position, true);
    note_time(chain, control, where);
    ql_positions_add(&chain->arrived, &part, &before);
    return QL_SEAL_RIGHT;
}

static QlSealCheck check_checkpoint(QlSenders *senders, const QlControl *control, QlWhere where)
{
    QlReceivedChain *chain = find_chain(senders, control);
    QlSealCheck check = {.chain = chain,
                         .label = ql_seal_label(&control->chain),
                         .position = (guint32)control->position,
                         .reason = QL_SEEN_CONTROL_FORGED};
    check.host = chain ? chain->host : NULL;
    if (control->kind != QL_CONTROL_CHECKPOINT)
        check.status =
            ql_senders_covers(senders, host_of(control)) ? QL_SEAL_WRONG : QL_SEAL_UNCOVERED;
    else if (!chain)
        check.status =
            ql_senders_covers(senders, host_of(control)) ? QL_SEAL_UNKNOWN : QL_SEAL_UNCOVERED;
    else
        check.status =
            chain->opening.is_extended ? QL_SEAL_UNTRIED : take_entry(chain, control, where);
    return check;
}

static QlId digest_of(const QlArriving *arriving)
{
    QlId digest = {0};
    ql_checksum_add(&digest, ql_span_of_text(arriving->message->text));
    return digest;
}

static void take_open(QlSender *sender, const QlControl *record, const QlBlock *before,
                      const QlArriving *arriving, bool is_again)
{
    QlSenders *senders = sender->all;
    guint64 rank = ql_record_rank(record->volume, record->position);
    QlReceivedChain *chain =
        ql_senders_find_chain(senders, ql_seal_label(&record->chain), host_of(record));
    if (!chain || chain->host != sender->host) {
        struct QlOpening opening = {record->mode,
                                    rank,
                                    record->metronome,
                                    record->extended,
                                    record->time,
                                    record->chain,
                                    .unsealed = record->unsealed,
                                    .has_previous = !ql_is_zero(&record->prev, sizeof(QlId))};
        if (senders->shared.is_forward)
            opening.digest = digest_of(arriving);
        QlBlock seed;
        ql_keytree_chain_seed(before, record->text, &seed);
        chain = ql_received_add_chain(ql_sender_stream(sender, record->name), &opening, &seed);
    }
    require(chain, chain->stream->sender == sender && chain->opening.rank == rank,
            QL_SEEN_LABEL_REUSED, arriving->where);
    chain->facts.has_original |= !is_again;
    note_arrival(chain->stream);
}

static void take_ending(QlSender *sender, const QlControl *record, QlWhere where)
{
    QlSenders *senders = sender->all;
    QlControl last;
    bool is_close = record->kind == QL_CONTROL_CLOSE;
    /* A chain that this leaves without a close is reported as that. */
    if (is_close && (!ql_control_parse(record->enclosed, &last) || last.kind != QL_CONTROL_LAST))
        return;
    const QlControl *naming = is_close ? &last : record;
    QlReceivedChain *chain = find_chain(senders, naming);
    if (!chain && senders->calls->ended_unknown)
        senders->calls->ended_unknown(senders->data, ql_seal_label(&naming->chain));
    if (!chain || chain->stream->sender != sender || chain->opening.is_extended)
        return;
    if (!is_close && chain->facts.ending == QL_ENDING_NONE)
        chain->facts.ending = QL_ENDING_LOST;
    if (is_close)
        require(chain, take_entry(chain, &last, where) != QL_SEAL_WRONG, QL_SEEN_CLOSE_FORGED,
                where);
}

/* A collector has erased the key of an open record by the time that its copies come. */
static bool is_known_open(const QlSenders *senders, const QlControl *record,
                          const QlArriving *arriving)
{
    const QlReceivedChain *chain =
        record->kind == QL_CONTROL_OPEN ? find_chain(senders, record) : NULL;
    QlId digest = digest_of(arriving);
    return chain && ql_id_equal(&digest, &chain->opening.digest);
}

static void take_record(QlSender *sender, QlReceivedVolume *volume, const QlControl *record,
                        const QlBlock *before, const QlArriving *arriving, bool is_again)
{
    sender->is_marked |= arriving->is_marked;
    if (!is_again) {
        sender->first_original =
            MIN(sender->first_original, ql_record_rank(record->volume, record->position));
        sender->earliest = MIN(sender->earliest, record->time);
    }
    ql_sender_require(sender, !record->extended,
                      (QlStreamEvent){QL_SEEN_LATER_RECORD, arriving->where, arriving->where});
    if (record->kind == QL_CONTROL_OPEN) {
        take_open(sender, record, before, arriving, is_again);
    } else if (record->kind == QL_CONTROL_CLOSE || record->kind == QL_CONTROL_LOST) {
        take_ending(sender, record, arriving->where);
    } else if (record->kind == QL_CONTROL_END &&
               (!volume->facts.end || record->position < volume->facts.end)) {
        volume->facts.end = record->position;
        volume->facts.next = record->next;
    }
}

static QlSealCheck check_record(QlSenders *senders, const QlControl *record,
                                const QlArriving *arriving, bool is_again)
{
    QlSender *sender;
    QlReceivedVolume *volume;
    QlBlock before;
    QlSealCheck check = {
        ql_ledger_keys_check(senders, record, arriving->where, &sender, &volume, &before),
        .reason = QL_SEEN_CONTROL_FORGED};
    check.host = sender ? sender->host : NULL;
    senders->right_records += check.status == QL_SEAL_RIGHT;
    senders->wrong_records += check.status == QL_SEAL_WRONG;
    if (check.status == QL_SEAL_RIGHT && sender) {
        sender->is_changed = true;
        take_record(sender, volume, record, &before, arriving, is_again);
    } else if (check.status == QL_SEAL_ERASED && is_known_open(senders, record, arriving)) {
        check.status = QL_SEAL_RIGHT;
    }
    return check;
}

QlSealCheck ql_control_check(QlSenders *senders, const QlArriving *arriving)
{
    const QlMessage *message = arriving->message;
    QlControl control;
    if (!ql_control_parse(ql_span_of_text(message->text), &control))
        return (QlSealCheck){ql_senders_covers(senders, message->host) ? QL_SEAL_WRONG
                                                                       : QL_SEAL_UNCOVERED,
                             .reason = QL_SEEN_CONTROL_FORGED};
    bool is_again;
    bool fits = ql_control_fits_header(&control, message, &is_again);
    QlSealCheck check = ql_control_is_record(&control)
                            ? check_record(senders, &control, arriving, is_again)
                            : check_checkpoint(senders, &control, arriving->where);
    check.name = message->host;
    if (check.status == QL_SEAL_RIGHT && !fits) {
        check.status = QL_SEAL_WRONG;
        check.reason = QL_SEEN_HEADER_CHANGED;
    }
    return check;
}
