/* Which verified entries are delivered when the auditor asks for a period. Times are proven for
 * intervals, not for entries, so an interval that reaches into the period is delivered whole. */
#ifndef QL_VERIFY_PERIOD_H
#define QL_VERIFY_PERIOD_H

#include "verify/walker.h"

/* These two date the entries that the walker accepts next: those of a proven interval, or those
 * that survive in a damaged one, which ends at `before` if that is not 0. */
void ql_period_enter(QlWalker *walker, const QlMark *mark);
void ql_period_enter_damage(QlWalker *walker, gint64 before);
bool ql_period_admits(const QlWalker *walker, guint64 lines);
/* Notes the entries that were delivered though they may lie outside. */
void ql_period_note_edges(QlCase *audit_case);

/* What is only a note in an audit is a finding if entries are asked for by period, and it may lie
 * in that: unsealed text from no later than `latest`, text past the snapshot, and the part of the
 * period that the snapshot does not reach. */
void ql_period_report_gap(QlCase *audit_case, QlAuditedLog *log, const QlFile *file, gint64 latest,
                          const char *cause);
void ql_period_report_later(QlCase *audit_case, QlAuditedLog *log, const QlFile *file);
void ql_period_report_end(QlCase *audit_case);

#endif
