/* The heads of one snapshot. */
#ifndef QL_STATE_HEADS_H
#define QL_STATE_HEADS_H

#include "state/ledger.h"

/* Fills in the evidence's heads and unwritten bytes, given its files. The ledger is locked, so no
 * chain opens or closes meanwhile. */
bool ql_heads_make(QlEvidence *evidence, const QlDir *dir, const QlLedgerKey *key,
                   const GPtrArray *open_slots, const char *challenge, gint64 time, GError **error);

#endif
