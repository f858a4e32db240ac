/* Runs for which no file was found. */
#ifndef QL_EXPLAIN_MISSING_H
#define QL_EXPLAIN_MISSING_H

#include "explain/findings.h"
#include "locate/runs.h"
#include "prove/totals.h"

/* Whether it has no file, and no excuse that a walk would find. */
bool ql_run_is_missing(const QlRun *run);

typedef struct {
    QlTotals *totals;
    const QlLoss *unaccepted_step;
    bool has_unreadable; /* the log has a file that may hold them */
    QlFindings *findings;
    bool is_cut_short; /* not every file was tried, so no id may excuse them */
} QlMissing;

/* Comes after the passes. Returns whether any is missing from within the window. */
bool ql_explain_missing(const QlMissing *missing, const GPtrArray *runs);

#endif
