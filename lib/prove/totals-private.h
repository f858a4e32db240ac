/* The inside of the totals, for this folder alone. */
#ifndef QL_PROVE_TOTALS_PRIVATE_H
#define QL_PROVE_TOTALS_PRIVATE_H

#include "prove/totals.h"

typedef struct {
    enum { QL_CHAIN_UNSEEN, QL_CHAIN_SPOILED, QL_CHAIN_CLOSED } standing;
    bool has_file;
} QlChainTotal;

typedef struct {
    QlFileStanding standing;
    unsigned layers;
    guint64 length; /* of the text that has that standing */
} QlFileTotal;

typedef struct {
    QlFlaws flaws;
    GPtrArray *pass_losses; /* of QlLosses */
    guint oldest_missing;   /* its chains with a lower index are under that loss */
    GHashTable *adopted;    /* a set of the QlAdoption that are here */
    GHashTable *folders;    /* a set of those in which it has a chain's file */
    bool is_intact;
} QlLogTotal;

struct QlTotals {
    QlCheckedLedger *ledger;
    const QlLogFiles *files;
    const QlDemands *demands;
    QlWork *work;
    QlAnchorCheck *anchor;

    GMutex mutex; /* guards the rest while there are passes */
    QlChainTotal *chain_totals;
    QlFileTotal *file_totals;
    QlLogTotal *log_totals;
};

#endif
