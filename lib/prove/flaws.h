/* What stands in the way of a proof, outside the logs' text. Each flaw is told to a listener, who
 * may put it into words. The verdict does not depend on that. */
#ifndef QL_PROVE_FLAWS_H
#define QL_PROVE_FLAWS_H

#include "prove/chain.h"
#include "prove/losses.h"

typedef enum {
    /* These contradict the evidence. */
    QL_FLAW_FAR_VOLUME,
    QL_FLAW_ABSENT_VOLUMES,
    QL_FLAW_DAMAGED_VOLUME,
    QL_FLAW_PRUNED_EARLY,
    QL_FLAW_OTHER_HOST,
    QL_FLAW_OPENED_TWICE,
    QL_FLAW_FALSE_ADOPTION,
    QL_FLAW_NO_HEAD,
    QL_FLAW_HEAD_OF_OTHER_VOLUME,
    QL_FLAW_FORGED_HEAD,
    QL_FLAW_OLD_HEAD,
    QL_FLAW_HEAD_OF_OTHER_SNAPSHOT,
    QL_FLAW_STRAY_HEADS,
    QL_FLAW_VOLUME_GONE,
    QL_FLAW_VOLUME_UNPRUNED,
    QL_FLAW_VOLUME_ROLLED_BACK,
    QL_FLAW_VOLUME_FORKED,
    QL_FLAW_CHAIN_ROLLED_BACK,
    QL_FLAW_CHAIN_FORKED,

    /* These could stand for any loss. */
    QL_FLAW_LATER_RECORD,
    QL_FLAW_LATER_CLOSE,
    QL_FLAW_LATER_SNAPSHOT,
    QL_FLAW_DAMAGED_STATE,
    QL_FLAW_VOLUME_OF_DAMAGED_STATE,
    QL_FLAW_UNPROVEN_RESTART,
    QL_FLAW_PRUNED_BY_CLOCK, /* its `loss` is the step, which acts on ledger time once accepted */
    QL_FLAW_UNNAMED,
    QL_FLAW_CHALLENGE,
    QL_FLAW_TOO_OLD,
    QL_FLAW_STOPPED,
    QL_FLAW_NO_LOGS,

    /* These are losses. */
    QL_FLAW_CUT_VOLUME,
    QL_FLAW_PRUNED,
    QL_FLAW_SILENCE,
    QL_FLAW_BEFORE_WINDOW,
    QL_FLAW_DROPPED,
    QL_FLAW_LOOKALIKE,
    QL_FLAW_ADOPTED_MISSING,
    QL_FLAW_UNCONFIRMED,
    QL_FLAW_KINDS,

    QL_FLAW_FIRST_UNCERTAIN = QL_FLAW_LATER_RECORD,
    QL_FLAW_FIRST_LOSS = QL_FLAW_CUT_VOLUME,
} QlFlawKind;

/* What does not apply is NULL or 0. */
typedef struct {
    QlFlawKind kind;
    const QlListedLog *log;
    const QlListedChain *chain;
    const QlListedLog *older; /* that the log looks like a rotation of */
    guint64 volume, record;
    guint64 count, entries; /* of what the kind is about; and that it leaves unverified */
    gint64 after, before, limit;
    const QlLoss *loss;
} QlFlaw;

/* What precedes a record in the ledger. */
typedef struct {
    bool is_continuous; /* the record before is here */
    gint64 time;        /* of that */
    guint64 promised;   /* by the last beat */
} QlPreceding;

typedef struct {
    void (*flaw)(gpointer data, const QlFlaw *flaw);
    /* Hears each authentic record, and the ledger's head. `chain` is the one that it opens. */
    void (*record)(gpointer data, const QlRecord *record, const QlPreceding *preceding,
                   const QlListedChain *chain);
    gpointer data;
} QlListener;

/* The flaws of the host as a whole, or of one log. */
typedef struct {
    const QlListener *listener;
    QlLosses *losses;
    guint64 unacceptable;
    bool is_contradicted;
} QlFlaws;

static inline void ql_flaws_add(QlFlaws *flaws, QlFlaw flaw)
{
    flaws->unacceptable += flaw.kind < QL_FLAW_FIRST_LOSS;
    flaws->is_contradicted |= flaw.kind < QL_FLAW_FIRST_UNCERTAIN;
    flaws->listener->flaw(flaws->listener->data, &flaw);
}

static inline QlLoss *ql_flaws_add_loss(QlFlaws *flaws, QlFlaw flaw, QlLossKind kind,
                                        const char *identity)
{
    QlLoss *loss = ql_losses_add(flaws->losses, kind, identity, flaw.log ? flaw.log->name : NULL);
    flaw.loss = loss;
    ql_flaws_add(flaws, flaw);
    return loss;
}

static inline bool ql_flaws_are_accepted(const QlFlaws *flaws, GHashTable *accepted)
{
    return ql_losses_accept(flaws->losses, accepted) && flaws->unacceptable == 0;
}

#endif
