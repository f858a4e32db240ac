/* The steps of an audit of log files, in order. */
#ifndef QL_AUDIT_FILE_AUDIT_H
#define QL_AUDIT_FILE_AUDIT_H

#include "audit/attempt.h"

/* Finishes the attempt's report. */
QL_CHECKED bool ql_file_audit_run(QlAttempt *attempt, GError **error);

#endif
