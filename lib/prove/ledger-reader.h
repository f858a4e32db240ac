/* Reads the evidence's ledger and heads. */
#ifndef QL_PROVE_LEDGER_READER_H
#define QL_PROVE_LEDGER_READER_H

#include "prove/anchor-check.h"

/* Fills a new ledger. `anchor` may be NULL. */
QL_CHECKED bool ql_checked_ledger_read(QlCheckedLedger *ledger, const QlDemands *demands,
                                       QlWork *work, QlAnchorCheck *anchor, GError **error);

#endif
