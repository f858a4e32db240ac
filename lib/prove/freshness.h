/* Whether a snapshot speaks for the present: it is new, and the host's daemon still runs. */
#ifndef QL_PROVE_FRESHNESS_H
#define QL_PROVE_FRESHNESS_H

#include "prove/ledger.h"

/* Adds to the ledger's flaws what it lacks. `since` is the latest start of a window. */
bool ql_freshness_check(QlCheckedLedger *ledger, const QlDemands *demands, gint64 since);

#endif
