/* An audit with no evidence, which can find damage and can prove no log whole. */
#ifndef QL_AUDIT_KEY_ONLY_H
#define QL_AUDIT_KEY_ONLY_H

#include "audit/attempt.h"

/* Makes a run for each PATH from the open entries in it. */
bool ql_key_only_read(QlAttempt *attempt, GError **error);

#endif
