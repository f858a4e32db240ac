/* Verifies runs, once they have been matched to files. */
#ifndef QL_VERIFY_CHECK_H
#define QL_VERIFY_CHECK_H

#include "verify/model.h"

/* All those of the selected logs, on as many threads as the audit allows. */
void ql_check_runs(QlCase *audit_case);

/* missing.c: reports the log's runs that have no file, and no excuse that a walk would find. */
void ql_check_missing(QlCase *audit_case, QlAuditedLog *log);

#endif
