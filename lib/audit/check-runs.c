#include "audit/check-runs.h"

#include "audit/entry-taker.h"
#include "explain/conversions.h"
#include "explain/missing.h"
#include "explain/other-files.h"

QlWalk ql_attempt_walk(QlAttempt *attempt, const QlRun *run)
{
    return (QlWalk){&attempt->work, run, run->claim.source,
                    .is_state_damaged = attempt->ledger->is_state_damaged,
                    .is_pruned = attempt->ledger->pruned > 0};
}

static void explain_file(QlAttempt *attempt, QlAuditedRun *audited, QlPass *pass, QlWalked walked)
{
    const QlRun *run = audited->run;
    const QlLogFile *file = ql_run_file(run);
    if (ql_pass_obstacle(pass))
        ql_explain_unreadable(run, ql_pass_obstacle(pass), walked.is_tampered, audited->findings);
    else if (walked.is_tampered)
        ql_explain_conversion(&attempt->work, run, ql_pass_at(pass)->entries, audited->findings);
    if (!attempt->work.is_for_one_chain && ql_claim_is_swapped(&run->claim))
        ql_findings_add(
            audited->findings,
            &(QlDraftFinding){QL_KIND_SWAPPED, run->claim.log->name, file->listed->path, 1},
            "it has the log's own name, but holds an earlier part of the log");
    if (ql_pass_at(pass)->start == QL_START_ADOPTED)
        ql_period_report_gap(attempt->options, file, ql_run_chain(run, 0)->opened,
                             "the text at its start is from before sealing", audited->findings);
    if (walked.has_later_text)
        ql_period_report_later(attempt->options, file, attempt->ledger->time, audited->findings);
}

static void check_run(QlAttempt *attempt, QlAuditedRun *audited)
{
    const QlRun *run = audited->run;
    if (attempt->options->wants_detail)
        audited->history = ql_run_history_new(run, attempt->ledger->time);
    QlEntryTaker taker = {attempt, audited};
    QlPassListener listener = ql_entry_taker_listener(&taker);
    QlPass *pass = attempt->totals ? ql_totals_open_pass(attempt->totals, &run->claim, &listener)
                                   : ql_pass_new(&attempt->work, &run->claim, 0, &listener);
    ql_pass_follow_all(pass);
    QlWalk walk = ql_attempt_walk(attempt, run);
    walk.findings = audited->findings;
    walk.on_damage = ql_entry_taker_hear_damage;
    walk.data = &taker;
    QlWalked walked = ql_explain_pass(pass, &walk);
    ql_entry_taker_finish(&taker);
    if (ql_run_file(run))
        explain_file(attempt, audited, pass, walked);
    if (attempt->totals)
        ql_totals_add_pass(attempt->totals, pass);
    else
        ql_pass_free(pass);
}

static GPtrArray *runs_to_check(QlAttempt *attempt)
{
    g_autoptr(GPtrArray) logs = ql_attempt_sorted_logs(attempt);
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < logs->len; i++) {
        const QlAuditedLog *log = logs->pdata[i];
        for (guint k = 0; log->runs && k < log->runs->len; k++)
            if (!ql_run_is_missing(((QlAuditedRun *)log->runs->pdata[k])->run))
                g_ptr_array_add(runs, log->runs->pdata[k]);
    }
    return runs;
}

/* With the key alone, no chain has an end that gives its length. */
static guint64 bytes_in(const QlRun *run)
{
    return MAX(run->start + run->bytes, ql_run_file(run) ? ql_run_file(run)->listed->size : 0);
}

typedef struct {
    QlAttempt *attempt;
    const GPtrArray *runs;
    _Atomic guint next;
} Queue;

static gpointer check_some(gpointer data)
{
    Queue *queue = data;
    QlWork *work = &queue->attempt->work;
    for (guint index; !ql_work_has_failed(work) && (index = queue->next++) < queue->runs->len;)
        check_run(queue->attempt, queue->runs->pdata[index]);
    work->spare_threads++;
    return NULL;
}

void ql_check_runs(QlAttempt *attempt)
{
    const QlAudit *options = attempt->options;
    g_autoptr(GPtrArray) runs = runs_to_check(attempt);
    for (guint i = 0; i < runs->len; i++)
        attempt->progress.expected += bytes_in(((QlAuditedRun *)runs->pdata[i])->run);
    Queue queue = {attempt, runs};
    /* Each thread may have a few files open, and entries are delivered in order. */
    guint wanted = options->entry_func || options->choose_func
                       ? 1
                       : MIN(MIN(options->threads, runs->len), ql_file_limit() / 16);
    attempt->work.spare_threads = options->threads - MAX(wanted, 1);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (GThread *thread; threads->len + 1 < wanted &&
                          (thread = g_thread_try_new("verify", check_some, &queue, NULL));)
        g_ptr_array_add(threads, thread);
    check_some(&queue);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
