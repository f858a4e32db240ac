#include "audit/attempt.h"

#include "explain/flaws.h"
#include "explain/ledger-times.h"
#include "explain/report.h"

static void free_run(gpointer data)
{
    QlAuditedRun *run = data;
    ql_findings_free(run->findings);
    g_clear_pointer(&run->history, ql_run_history_free);
    g_free(run);
}

static void free_log(gpointer data)
{
    QlAuditedLog *log = data;
    ql_findings_free(log->findings);
    g_clear_pointer(&log->runs, g_ptr_array_unref);
    g_free(log);
}

static void free_own_file(gpointer file)
{
    ql_listed_free((QlListed *)((QlLogFile *)file)->listed);
    g_free(file);
}

QlAuditedLog *ql_attempt_log(QlAttempt *attempt, const QlListedLog *log)
{
    while (attempt->logs->len <= log->index) {
        QlAuditedLog next = {attempt->ledger->logs->pdata[attempt->logs->len],
                             ql_findings_new(attempt->work.scope)};
        g_ptr_array_add(attempt->logs, g_memdup2(&next, sizeof next));
    }
    return attempt->logs->pdata[log->index];
}

void ql_attempt_add_run(QlAttempt *attempt, const QlListedLog *log, const QlRun *run)
{
    QlAuditedLog *audited = ql_attempt_log(attempt, log);
    if (!audited->runs)
        audited->runs = g_ptr_array_new_with_free_func(free_run);
    if (run)
        g_ptr_array_add(audited->runs,
                        g_memdup2(&(QlAuditedRun){run, ql_findings_new(attempt->work.scope)},
                                  sizeof(QlAuditedRun)));
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(QlAuditedLog *const *)a)->listed->name,
                  (*(QlAuditedLog *const *)b)->listed->name);
}

GPtrArray *ql_attempt_sorted_logs(QlAttempt *attempt)
{
    GPtrArray *logs = g_ptr_array_new();
    for (guint i = 0; i < attempt->ledger->logs->len; i++)
        g_ptr_array_add(logs, ql_attempt_log(attempt, attempt->ledger->logs->pdata[i]));
    g_ptr_array_sort(logs, by_name);
    return logs;
}

static const char *file_of(const QlAuditedLog *log, const QlListedChain *chain)
{
    for (guint i = 0; chain && log->runs && i < log->runs->len; i++) {
        const QlRun *run = ((QlAuditedRun *)log->runs->pdata[i])->run;
        if (ql_run_file(run) && g_ptr_array_find(run->claim.chains, chain, NULL))
            return ql_run_file(run)->listed->path;
    }
    return NULL;
}

static void hear_flaw(gpointer data, const QlFlaw *flaw)
{
    QlAttempt *attempt = data;
    const QlAuditedLog *log = flaw->log ? ql_attempt_log(attempt, flaw->log) : NULL;
    attempt->has_flaw[flaw->kind] = true;
    ql_explain_flaw(flaw,
                    (QlFlawContext){attempt->options->key, log ? file_of(log, flaw->chain) : NULL,
                                    attempt->ledger->challenge},
                    log ? log->findings : attempt->findings);
}

static void hear_record(gpointer data, const QlRecord *record, const QlPreceding *preceding,
                        const QlListedChain *chain)
{
    QlAttempt *attempt = data;
    if (chain)
        ql_reading_seeds_add(attempt->reading_seeds, chain, record);
    ql_explain_record_time(record, preceding, &attempt->demands, attempt->findings);
    if (attempt->options->wants_detail)
        ql_explain_pause(record, preceding, attempt->pauses);
}

QlAttempt *ql_attempt_new(const QlAudit *options, const QlEvidence *evidence, bool is_named)
{
    const QlKey *key = options->key;
    QlAttempt *attempt = g_new(QlAttempt, 1);
    *attempt = (QlAttempt){
        options,
        {key, is_named, options->windows, options->accepted, options->challenge, options->max_age,
         options->max_silence, options->is_recent},
        {evidence, key->installation_text.text, ql_key_chain(key) != NULL, QL_CREDIT_START},
        {hear_flaw, hear_record, attempt},
        ql_checked_ledger_new(key, &attempt->listener),
        .own_runs = g_ptr_array_new_with_free_func((GDestroyNotify)ql_run_free),
        .own_files = g_ptr_array_new_with_free_func(free_own_file),
        .report = ql_report_new(key),
        .findings = ql_findings_new(key->installation_text.text),
        .logs = g_ptr_array_new_with_free_func(free_log),
        .pauses = g_array_new(FALSE, FALSE, sizeof(QlStretch)),
        .reading_seeds = ql_reading_seeds_new(key, &attempt->work),
        .progress = {options},
        .extraction = {options},
    };
    g_mutex_init(&attempt->progress.mutex);
    return attempt;
}

void ql_attempt_keep_anchor(QlAttempt *attempt, const QlAnchor *anchor)
{
    attempt->anchor = anchor;
    attempt->anchor_check = ql_anchor_check_new(anchor);
}

void ql_attempt_free(QlAttempt *attempt)
{
    g_clear_pointer(&attempt->extraction.picks, g_array_unref);
    g_mutex_clear(&attempt->progress.mutex);
    ql_reading_seeds_free(attempt->reading_seeds);
    g_array_unref(attempt->pauses);
    g_ptr_array_unref(attempt->logs);
    ql_findings_free(attempt->findings);
    ql_report_free(attempt->report);
    g_ptr_array_unref(attempt->own_runs);
    g_ptr_array_unref(attempt->own_files);
    g_clear_pointer(&attempt->totals, ql_totals_free);
    g_clear_pointer(&attempt->files, ql_log_files_free);
    g_clear_pointer(&attempt->choice, ql_choice_free);
    g_clear_pointer(&attempt->locator, ql_locator_free);
    g_clear_pointer(&attempt->anchor_check, ql_anchor_check_free);
    ql_checked_ledger_free(attempt->ledger);
    if (attempt->work.error)
        g_error_free(attempt->work.error);
    g_free(attempt);
}
