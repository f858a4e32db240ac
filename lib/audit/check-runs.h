/* Gives each run that has not gone missing its pass, on several threads. */
#ifndef QL_AUDIT_CHECK_RUNS_H
#define QL_AUDIT_CHECK_RUNS_H

#include "audit/attempt.h"
#include "explain/walk.h"

void ql_check_runs(QlAttempt *attempt);
/* A walk over the run that says nothing. */
QlWalk ql_attempt_walk(QlAttempt *attempt, const QlRun *run);

#endif
