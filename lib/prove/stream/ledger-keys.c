#include "prove/stream/ledger-keys.h"

#include "crypto/secret.h"
#include "format/clock.h"

/* Of one step along the outer keys, and of the way from an auditor's key to the first. */
#define VOLUME_COST 1024
#define HOST_STEPS 8
/* So many steps are taken whatever forged records have cost. */
#define FREE_STEPS 64

static QlSender *find_sender(const QlSenders *senders, const QlControl *record)
{
    const QlHost *host = g_hash_table_lookup(senders->hosts, record->host);
    for (guint i = 0; host && i < host->senders->len; i++) {
        QlSender *sender = host->senders->pdata[i];
        if (ql_id_equal(&sender->installation, &record->installation) &&
            (sender->outer->volume == 0 || sender->epoch == record->epoch))
            return sender;
    }
    return NULL;
}

static QlReceivedVolume *find_volume(const QlSender *sender, guint64 number)
{
    for (guint i = sender ? sender->volumes->len : 0; i > 0; i--)
        if (((QlReceivedVolume *)sender->volumes->pdata[i - 1])->facts.number == number)
            return sender->volumes->pdata[i - 1];
    return NULL;
}

static bool derive_stream_key(const QlKey *key, const QlControl *record, QlOuter *outer)
{
    if ((ql_key_host(key) && !g_str_equal(key->host, record->host)) ||
        (ql_key_installation(key) && !ql_id_equal(&key->installation, &record->installation)))
        return false;
    QlKey *own = ql_secret_new(sizeof *own);
    *own = *key;
    own->installation = record->installation;
    g_strlcpy(own->host, record->host, sizeof own->host);
    ql_keytree_first_outer(own, QL_TREE_SEALING, QL_BRANCH_STREAMS, &outer->outer);
    ql_key_free(own);
    outer->volume = 0;
    return true;
}

/* Leaves `outer` at the volume after, and returns what the way there has cost. */
static guint64 walk_to_volume(QlOuter *outer, const QlControl *record, QlBlock *seed)
{
    if (outer->volume == 0) {
        ql_keytree_begin_epoch(&outer->outer, QL_TREE_SEALING, record->epoch);
        outer->volume = 1;
    }
    guint64 steps = record->volume - outer->volume;
    for (; outer->volume < record->volume; outer->volume++)
        ql_keytree_skip_volume(&outer->outer, QL_TREE_SEALING);
    ql_keytree_open_volume(&outer->outer, QL_TREE_SEALING, outer->volume++, seed);
    return (steps + HOST_STEPS) * VOLUME_COST + record->position * 16;
}

/* Nothing is kept of a sender or a volume until a record has proven it. */
static QlSealStatus enter_volume(QlSenders *senders, const QlControl *record, QlSender **sender,
                                 QlReceivedVolume **volume)
{
    QlOuter outer;
    if (*sender && (*sender)->outer->volume <= record->volume)
        outer = *(*sender)->outer;
    else if (!senders->key)
        return *sender ? QL_SEAL_ERASED : QL_SEAL_UNCOVERED;
    else if (!derive_stream_key(senders->key, record, &outer))
        return QL_SEAL_UNCOVERED;
    bool is_far = record->volume > outer.volume + FREE_STEPS;
    bool is_ahead =
        record->volume > ql_stream_volume_at(record->epoch, ql_clock_now()) + FREE_STEPS;
    if ((is_far && senders->shared.credit < 0) || (is_ahead && !senders->key))
        return QL_SEAL_UNTRIED;
    QlBlock seed;
    guint64 cost = walk_to_volume(&outer, record, &seed);
    QlBlock before = seed;
    ql_state_advance(&before, record->position - 1);
    if (!ql_control_is_authentic(record, &before)) {
        ql_credit_spend(&senders->shared.credit, cost);
        return QL_SEAL_WRONG;
    }
    if (!*sender)
        *sender = ql_sender_new(senders, record->host, &record->installation, &outer);
    if ((*sender)->outer->volume < outer.volume)
        *(*sender)->outer = outer;
    (*sender)->epoch = record->epoch;
    *volume = ql_sender_add_volume(*sender, record->volume, &seed);
    if ((*sender)->volumes->len == 1)
        (*volume)->arrived.unchecked = (guint32)record->position - 1;
    return QL_SEAL_RIGHT;
}

QlSealStatus ql_ledger_keys_check(QlSenders *senders, const QlControl *record, QlWhere where,
                                  QlSender **sender, QlReceivedVolume **volume, QlBlock *before)
{
    *sender = find_sender(senders, record);
    *volume = find_volume(*sender, record->volume);
    bool is_proven = !*volume;
    QlSealStatus status = *volume ? QL_SEAL_RIGHT : enter_volume(senders, record, sender, volume);
    if (status != QL_SEAL_RIGHT)
        return status;
    guint32 position = (guint32)record->position;
    QlLook look = ql_positions_look(&(*volume)->arrived, position, before);
    if (look >= QL_LOOK_ERASED)
        return look == QL_LOOK_ERASED ? QL_SEAL_ERASED : QL_SEAL_UNTRIED;
    if (!is_proven && !ql_control_is_authentic(record, before))
        return QL_SEAL_WRONG;
    if (look == QL_LOOK_FREE) {
        QlPart part = {position,
                       position,
                       QL_PART_CONTROL,
                       position - 1,
                       .from = where,
                       .to = where,
                       .first_time = record->time,
                       .time = record->time};
        ql_state_derive(before, QL_USE_NEXT, &part.after);
        ql_positions_add(&(*volume)->arrived, &part, before);
    }
    if (senders->calls->is_only_record)
        ql_sender_require(
            *sender,
            senders->calls->is_only_record(senders->data, *volume, position, &record->proof.mac),
            (QlStreamEvent){QL_SEEN_FORK, where, where, .before = record->time});
    return QL_SEAL_RIGHT;
}
