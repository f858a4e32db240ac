/* Groups a log's chains by the file that they should share. */
#ifndef QL_VERIFY_RUNS_H
#define QL_VERIFY_RUNS_H

#include "verify/model.h"

/* Does nothing the second time. */
void ql_runs_build(QlCase *audit_case, QlAuditedLog *log);
/* Whether any of its bytes can be nowhere but in a file. */
bool ql_run_needs_file(const QlRun *run);
/* The next that is audited, or NULL. */
QlRun *ql_run_after(const QlRun *run);
/* Makes one run of neighbours that have turned out to share a file. */
void ql_runs_merge(QlAuditedLog *log);
/* A run of any log but `except` that starts its file with this line, or NULL. */
QlRun *ql_run_starting_with(QlCase *audit_case, guint32 fingerprint, const QlAuditedLog *except);

#endif
