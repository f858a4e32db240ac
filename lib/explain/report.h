/* The report that an audit returns. */
#ifndef QL_EXPLAIN_REPORT_H
#define QL_EXPLAIN_REPORT_H

#include "explain/findings.h"

/* Its verdict is `incomplete` until ql_report_conclude(). */
QlReport *ql_report_new(const QlKey *key);
/* Gives the report its verdict: the one that was proven, or that of a finding if it is worse. What
 * is not proven and has no finding gets one, `unexplained`. */
void ql_report_conclude(QlReport *report, QlVerdict proven);

#endif
