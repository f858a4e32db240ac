#include "audit/results.h"

#include "explain/timeline.h"
#include "format/names.h"

static QlAuditedRun *run_at(const QlAuditedLog *log, guint index)
{
    return log->runs->pdata[index];
}

static void free_file_result(gpointer result)
{
    g_free((char *)((QlFileResult *)result)->path);
    g_free(result);
}

static bool is_unusual(const QlLogFile *file, const QlListedLog *log)
{
    return !file->is_given && (file->is_away || !g_str_has_prefix(ql_name_base(file->listed->path),
                                                                  ql_name_base(log->name)));
}

static void add_file(const QlAttempt *attempt, QlAuditedRun *audited, QlLogResult *result)
{
    const QlClaim *claim = &audited->run->claim;
    const QlMark *end = ql_last_end(claim->chains);
    QlFileResult file = {g_strdup(claim->source.file->listed->path),
                         claim->chains->len > 0 ? ql_run_chain(audited->run, 0)->opened
                                                : QL_NO_TIME,
                         end ? end->time : QL_NO_TIME, audited->verified,
                         attempt->work.evidence && is_unusual(claim->source.file, claim->log)};
    g_ptr_array_add(result->file_results, g_memdup2(&file, sizeof file));
    result->files++;
    if (file.is_unusual)
        ql_findings_add(audited->findings,
                        &(QlDraftFinding){QL_KIND_UNUSUAL_NAME, claim->log->name, file.path},
                        "it holds %s of this log, which a reader of %s* would miss",
                        ql_counted(audited->verified, "verified entry", "verified entries").text,
                        claim->log->name);
}

static void add_detail(QlAttempt *attempt, const QlAuditedLog *log, bool is_ledger_whole,
                       QlLogResult *result)
{
    QlLogHistory history = {&attempt->work, result, is_ledger_whole, attempt->pauses};
    ql_result_start_detail(result);
    for (guint i = 0; i < log->runs->len; i++)
        ql_log_history_add(&history, run_at(log, i)->run, run_at(log, i)->history);
    ql_log_history_end(&history, attempt->ledger->time);
}

/* `common` is the verdict of what is wrong with the ledger, and so with every log. */
static void publish_log(QlAttempt *attempt, const QlAuditedLog *log, QlVerdict common)
{
    QlReport *report = attempt->report;
    const QlListedLog *listed = log->listed;
    QlVerdict verdict =
        attempt->totals ? ql_totals_verdict_of(attempt->totals, listed) : QL_INCOMPLETE;
    QlLogResult *result = g_new(QlLogResult, 1);
    *result = (QlLogResult){g_strdup(listed->name), .since = listed->since,
                            .began = listed->adopter ? listed->adopter->opened : QL_NO_TIME,
                            .file_results = g_ptr_array_new_with_free_func(free_file_result)};
    for (guint i = 0; i < log->runs->len; i++) {
        QlAuditedRun *audited = run_at(log, i);
        if (ql_run_file(audited->run))
            add_file(attempt, audited, result);
        verdict = ql_verdict_worse(verdict, ql_findings_publish(audited->findings, report));
        result->entries += audited->verified;
        result->chains += audited->run->claim.chains->len;
    }
    verdict = ql_verdict_worse(verdict, ql_findings_publish(log->findings, report));
    result->verdict = ql_verdict_worse(verdict, common);
    if (attempt->options->wants_detail)
        add_detail(attempt, log, attempt->ledger->is_whole && common == QL_INTACT, result);
    report->entries += result->entries;
    g_ptr_array_add(report->logs, result);
}

static bool is_left_out(const QlAuditedLog *log)
{
    bool is_quiet = log->is_idle && ql_findings_are_notes(log->findings);
    for (guint i = 0; i < log->runs->len; i++)
        is_quiet = is_quiet && ql_findings_are_notes(run_at(log, i)->findings);
    return is_quiet;
}

static void note_left_out(QlAttempt *attempt, const QlAuditedLog *log)
{
    const QlListedLog *listed = log->listed;
    const QlMark *end = ql_last_end(listed->chains);
    if (listed->chains->len > 0 || attempt->files->logs[listed->index].own)
        ql_findings_add(attempt->findings,
                        &(QlDraftFinding){QL_KIND_EXPIRED, listed->name, listed->name,
                                          .after = end ? end->time : 0},
                        "nothing was sealed to this log in the window, so it is left out");
}

void ql_results_publish(QlAttempt *attempt)
{
    QlReport *report = attempt->report;
    report->time = attempt->ledger->time;
    report->challenge = g_strdup(attempt->ledger->challenge);
    QlVerdict common = ql_findings_publish(attempt->findings, report);
    g_autoptr(GPtrArray) logs = ql_attempt_sorted_logs(attempt);
    for (guint i = 0; i < logs->len; i++) {
        const QlAuditedLog *log = logs->pdata[i];
        if (!log->runs)
            ql_findings_publish(log->findings, report);
        else if (is_left_out(log))
            note_left_out(attempt, log);
        else
            publish_log(attempt, log, common);
    }
    ql_findings_publish(attempt->findings, report);
}
