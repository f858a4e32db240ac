/* What the report says of an audit as a whole, beside its flaws. */
#ifndef QL_AUDIT_NOTES_H
#define QL_AUDIT_NOTES_H

#include "audit/attempt.h"

/* Comes once the totals are closed. */
void ql_notes_add(QlAttempt *attempt);

#endif
