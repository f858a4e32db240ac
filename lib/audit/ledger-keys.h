/* The ledger's state before any record, in one of the two trees. */
#ifndef QL_AUDIT_LEDGER_KEYS_H
#define QL_AUDIT_LEDGER_KEYS_H

#include "format/keytree.h"
#include "format/record.h"
#include "prove/keys.h"

typedef struct QlLedgerKeys QlLedgerKeys;

/* The key must reach that tree. With a NULL credit, the records must be known to be authentic. */
QlLedgerKeys *ql_ledger_keys_new(const QlKey *key, QlTree tree, QlCredit *credit);
void ql_ledger_keys_free(QlLedgerKeys *ledger);
/* Fails when the credit has run out, or the volume's number is absurd. */
bool ql_ledger_keys_find(QlLedgerKeys *ledger, const QlRecord *record, QlBlock *state);

#endif
