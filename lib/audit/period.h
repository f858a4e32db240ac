/* Which verified entries are delivered when the auditor asks for a period. Times are proven for
 * intervals, not for entries, so an interval that reaches into the period is delivered whole. */
#ifndef QL_AUDIT_PERIOD_H
#define QL_AUDIT_PERIOD_H

#include "audit/options.h"
#include "explain/findings.h"
#include "prove/pass.h"

typedef struct {
    gint64 from, to;
} QlPeriod;

/* The entries that were delivered though they may lie outside the period. */
typedef struct {
    guint64 entries;
    QlPeriod period;
} QlEdges;

/* These two date the entries that a pass proves next: those of an interval, or those that survive
 * in a damaged one, which ends at `before` if that is not 0. */
QlPeriod ql_period_of_interval(const QlPassAt *at, const QlMark *mark);
QlPeriod ql_period_of_damage(const QlPassAt *at, gint64 before);
bool ql_period_admits(const QlAudit *options, const QlListedLog *log, QlPeriod sealed,
                      guint64 lines, QlEdges *edges);
void ql_period_note_edges(const QlEdges *edges, QlFindings *findings);

/* What is only a note in an audit is a finding if entries are asked for by period, and it may lie
 * in that: unsealed text from no later than `latest`, text past the snapshot, and the part of the
 * period that the snapshot does not reach. */
void ql_period_report_gap(const QlAudit *options, const QlLogFile *file, gint64 latest,
                          const char *cause, QlFindings *findings);
void ql_period_report_later(const QlAudit *options, const QlLogFile *file, gint64 snapshot,
                            QlFindings *findings);
void ql_period_report_end(const QlAudit *options, gint64 snapshot, QlFindings *findings);

#endif
