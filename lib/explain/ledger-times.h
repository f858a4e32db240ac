/* What the times of the ledger's records show: steps of the clock, and pauses of the writers. */
#ifndef QL_EXPLAIN_LEDGER_TIMES_H
#define QL_EXPLAIN_LEDGER_TIMES_H

#include "explain/findings.h"
#include "prove/demands.h"
#include "prove/flaws.h"

/* Adds to an array of QlStretch the time before this record, if no writer ran in it. */
void ql_explain_pause(const QlRecord *record, const QlPreceding *preceding, GArray *pauses);
/* Notes a step or a pause in the window, between the record before and this one. */
void ql_explain_record_time(const QlRecord *record, const QlPreceding *preceding,
                            const QlDemands *demands, QlFindings *findings);

#endif
