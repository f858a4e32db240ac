/* How a ledger proves its records: by HMAC or, in a public installation, by signature. */
#ifndef QL_STATE_LEDGERSIGN_H
#define QL_STATE_LEDGERSIGN_H

#include "state/ledgerkey.h"

/* Appends the proof of the next record, or of the head, to its text, but no LF. */
void ql_ledger_prove(const QlLedgerKey *key, const QlRecord *record, GString *text);
/* Whether a parsed record has the proof that the key would give it next. */
bool ql_ledger_has_proven(const QlLedgerKey *key, const QlRecord *record);
/* The key that verifies the public installation which `audit` starts. */
QlKey *ql_ledger_public_key(const QlKey *audit);

#endif
