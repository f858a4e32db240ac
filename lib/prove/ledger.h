/* The evidence's ledger and heads, once they have been read and authenticated. */
#ifndef QL_PROVE_LEDGER_H
#define QL_PROVE_LEDGER_H

#include "prove/demands.h"
#include "prove/flaws.h"
#include "prove/work.h"

typedef struct {
    GPtrArray *logs; /* of QlListedLog, by their indexes */
    GHashTable *logs_by_name, *chains_by_id;
    guint chain_count;
    QlCatalog *catalog;
    QlTimeline *timeline;
    QlLoss *unaccepted_step; /* the first return from a forward step that is not accepted */
    GPtrArray *crashes;      /* of QlCrash */
    QlFlaws flaws;

    guint64 pruned;        /* the last volume that is, or 0 */
    bool has_restarted;    /* its head declares doubt */
    bool is_state_damaged; /* the host says that it cannot make a head */
    gint64 last_time;      /* of its last record */

    gint64 daemon_time; /* of the last beat by a daemon */
    guint64 daemon_metronome;

    /* From its head, if that is proven. */
    gint64 time; /* otherwise QL_NO_TIME */
    char *challenge;
    bool is_whole; /* and each volume up to it is whole, pruned, or under a loss */
} QlCheckedLedger;

/* It lists nothing, and is not whole. The arguments must outlive it. */
QlCheckedLedger *ql_checked_ledger_new(const QlKey *key, const QlListener *listener);
void ql_checked_ledger_free(QlCheckedLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlCheckedLedger, ql_checked_ledger_free)

/* Made if there is none. */
QlListedLog *ql_checked_ledger_log(QlCheckedLedger *ledger, const char *name);
/* Takes the chain. */
void ql_checked_ledger_add(QlCheckedLedger *ledger, QlListedLog *log, QlListedChain *chain);
/* Once all chains and ends are in: settles which ends count, and which chains have expired. */
void ql_checked_ledger_settle(QlCheckedLedger *ledger, const GArray *windows);

#endif
