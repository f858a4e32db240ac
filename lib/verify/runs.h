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
/* Takes over the chains and the file of a later run, since that file holds both. */
void ql_run_merge(QlRun *run, QlRun *later);
/* A run of any log but `except` that starts its file with this line, or NULL. */
QlRun *ql_run_starting_with(QlCase *audit_case, guint32 fingerprint, const QlAuditedLog *except);

#endif
