/* An audit with the key of one chain. */
#ifndef QL_AUDIT_CHAIN_KEY_H
#define QL_AUDIT_CHAIN_KEY_H

#include "audit/attempt.h"

/* Reads that chain alone from the evidence. */
bool ql_chain_key_read(QlAttempt *attempt, GError **error);

#endif
