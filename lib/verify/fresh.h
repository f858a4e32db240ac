/* What the auditor demands of a snapshot beside its proofs: that it is new, and that the host was
 * never silent for long. */
#ifndef QL_VERIFY_FRESH_H
#define QL_VERIFY_FRESH_H

#include "verify/history.h"

/* Reports a snapshot that fails the challenge or is too old, and notes a narrowed export. */
void ql_fresh_judge_snapshot(QlCase *audit_case);
/* Reports, and returns true for, too long a silence between the last record and this one. */
bool ql_fresh_judge_silence(const QlHistory *history, const QlRecord *record, const char *identity);

/* "45 seconds", "12 minutes", "3 days". */
QlCounted ql_counted_duration(gint64 seconds);

#endif
