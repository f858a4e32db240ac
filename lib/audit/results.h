/* Moves what an attempt has found into its report, log by log. */
#ifndef QL_AUDIT_RESULTS_H
#define QL_AUDIT_RESULTS_H

#include "audit/attempt.h"

void ql_results_publish(QlAttempt *attempt);

#endif
