/* What the passes over a log prove about time, for the report's timelines and its tree of chains.
 */
#ifndef QL_EXPLAIN_LOG_HISTORY_H
#define QL_EXPLAIN_LOG_HISTORY_H

#include "locate/runs.h"
#include "prove/pass.h"

/* Of one run. */
typedef struct QlRunHistory QlRunHistory;

/* `end` is the snapshot's time, or QL_NO_TIME. */
QlRunHistory *ql_run_history_new(const QlRun *run, gint64 end);
void ql_run_history_free(QlRunHistory *history);
void ql_run_history_add_entries(QlRunHistory *history, const QlPassAt *at, guint64 count);
void ql_run_history_add_interval(QlRunHistory *history, const QlPassAt *at, const QlMark *mark);

typedef struct {
    QlWork *work;
    QlLogResult *result;
    bool is_ledger_whole;
    const GArray *pauses; /* of QlStretch: where the ledger shows that no writer ran */
    gint64 closed;        /* when the chain before ended with nothing in doubt, or 0 */
    bool follows_stop;
} QlLogHistory;

/* Adds the next run's chains and timeline to the result. `history` is NULL if it had no pass. */
void ql_log_history_add(QlLogHistory *log, const QlRun *run, const QlRunHistory *history);
/* Comes last, with the snapshot's time. */
void ql_log_history_end(QlLogHistory *log, gint64 time);

#endif
