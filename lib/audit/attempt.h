/* One attempt at an audit of log files, over one snapshot: what its steps hand on to each other. */
#ifndef QL_AUDIT_ATTEMPT_H
#define QL_AUDIT_ATTEMPT_H

#include "audit/extraction.h"
#include "audit/period.h"
#include "audit/progress.h"
#include "audit/reading-seeds.h"
#include "audit/select.h"
#include "explain/log-history.h"
#include "prove/totals.h"

/* A run, and what its pass has shown. */
typedef struct {
    const QlRun *run;
    QlFindings *findings;
    QlRunHistory *history; /* with detail, if it has had a pass */
    guint64 verified;
} QlAuditedRun;

typedef struct {
    const QlListedLog *listed;
    QlFindings *findings;
    GPtrArray *runs; /* of QlAuditedRun, oldest first; NULL unless it is audited */
    bool is_idle;    /* see QlFilesOfLog */
} QlAuditedLog;

typedef struct {
    const QlAudit *options;
    QlDemands demands;
    QlWork work;
    QlListener listener;
    QlCheckedLedger *ledger;
    const QlAnchor *anchor;      /* of earlier audits, or NULL */
    QlAnchorCheck *anchor_check; /* NULL unless an anchor is kept */

    /* With evidence. */
    QlLocator *locator;
    QlChoice *choice;
    QlLogFiles *files;
    QlTotals *totals;
    /* With the key alone: of QlRun, and of QlLogFile. */
    GPtrArray *own_runs, *own_files;

    QlReport *report;
    QlFindings *findings; /* those of no one log */
    GPtrArray *logs;      /* of QlAuditedLog, by their indexes */
    bool has_flaw[QL_FLAW_KINDS];
    GArray *pauses; /* as in QlLogHistory */

    QlReadingSeeds *reading_seeds;
    QlProgress progress;
    QlEdges edges;
    QlExtraction extraction;
} QlAttempt;

/* The arguments must outlive it. `evidence` is NULL with the key alone. `is_named` is as in
 * QlDemands. */
QlAttempt *ql_attempt_new(const QlAudit *options, const QlEvidence *evidence, bool is_named);
void ql_attempt_free(QlAttempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAttempt, ql_attempt_free)

/* Holds the evidence against an anchor, which is NULL at the first audit. */
void ql_attempt_keep_anchor(QlAttempt *attempt, const QlAnchor *anchor);
QlAuditedLog *ql_attempt_log(QlAttempt *attempt, const QlListedLog *log);
/* Makes the log one that is audited. `run` may be NULL. */
void ql_attempt_add_run(QlAttempt *attempt, const QlListedLog *log, const QlRun *run);
/* Of QlAuditedLog: all of the ledger's, by name. The caller frees the array. */
GPtrArray *ql_attempt_sorted_logs(QlAttempt *attempt);

#endif
