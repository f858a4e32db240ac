/* The audit's window: what has expired, and what lies in it besides chains. */
#ifndef QL_VERIFY_WINDOW_H
#define QL_VERIFY_WINDOW_H

#include "verify/model.h"

/* Where a log's window starts, or with NULL that of a --since with no glob. QL_NO_TIME if nowhere.
 */
gint64 ql_window_of(const QlAudit *audit, const char *log);
gint64 ql_window_earliest(const QlAudit *audit);

/* Marks the log's expired chains. */
void ql_window_apply(QlCase *audit_case, QlAuditedLog *log);
void ql_window_report_drops(const QlCase *audit_case, QlAuditedLog *log);
/* Reports a snapshot that is older than the window of a selected log. */
void ql_window_report_staleness(QlCase *audit_case);

#endif
