#include "audit/file-audit.h"

#include "audit/chain-key.h"
#include "audit/check-runs.h"
#include "audit/key-only.h"
#include "audit/notes.h"
#include "audit/rename.h"
#include "audit/results.h"
#include "audit/shown-lines.h"
#include "explain/evidence-form.h"
#include "explain/missing.h"
#include "explain/other-files.h"
#include "explain/report.h"
#include "explain/similar-files.h"
#include "locate/match.h"
#include "locate/other-files.h"
#include "prove/freshness.h"
#include "prove/ledger-reader.h"

typedef void (*Step)(QlAttempt *attempt, const QlListedLog *log, const QlFilesOfLog *files);

static void for_selected(QlAttempt *attempt, Step step)
{
    for (guint i = 0; i < attempt->files->log_count && !ql_work_has_failed(&attempt->work); i++)
        if (attempt->files->logs[i].is_selected)
            step(attempt, attempt->ledger->logs->pdata[i], &attempt->files->logs[i]);
}

static void locate_sound(QlAttempt *attempt, const QlListedLog *log, const QlFilesOfLog *files)
{
    ql_locate_runs(attempt->locator, log, files->files);
}

static void locate_damaged(QlAttempt *attempt, const QlListedLog *log, const QlFilesOfLog *files)
{
    ql_explain_similar_files(attempt->locator, log, files->files);
    GPtrArray *runs = ql_locator_runs(attempt->locator, log);
    if (files->own && !ql_locator_candidate(attempt->locator, log, files->own)->is_taken &&
        !ql_explain_foreign_log(attempt->locator, log, files->own))
        ql_locate_last_run(attempt->locator, log, files->own);
    ql_locate_settle(runs);
    ql_attempt_add_run(attempt, log, NULL);
    ql_attempt_log(attempt, log)->is_idle = files->is_idle;
    for (guint i = 0; i < runs->len; i++) {
        const QlRun *run = runs->pdata[i];
        if (ql_run_file(run) || run->claim.chains->len > 0)
            ql_attempt_add_run(attempt, log, run);
    }
}

/* Only the file's own time dates such text. That proves nothing, but nor does the text. */
static void report_left_out(QlAttempt *attempt, const QlLogFile *file, QlFindings *findings)
{
    QlFileStanding standing = ql_totals_standing(attempt->totals, file);
    if (standing == QL_FILE_ADOPTED ||
        (standing == QL_FILE_UNPROVEN && ql_totals_may_leave(attempt->totals, file)))
        ql_period_report_gap(attempt->options, file, file->listed->mtime / 1000000000,
                             "this file's text was not sealed", findings);
    else if (standing == QL_FILE_CARRIED && ql_carried_file_goes_on(file))
        ql_period_report_later(attempt->options, file, attempt->ledger->time, findings);
}

static void account_for_rest(QlAttempt *attempt, const QlListedLog *log, const QlFilesOfLog *files)
{
    QlFindings *findings = ql_attempt_log(attempt, log)->findings;
    if (attempt->work.is_for_one_chain) {
        ql_explain_missing(&(QlMissing){attempt->totals, .findings = findings},
                           ql_locator_runs(attempt->locator, log));
        return;
    }
    ql_locate_other_files(attempt->locator, attempt->totals, log, files->files);
    ql_explain_other_files(
        &(QlOtherFiles){attempt->ledger, attempt->locator, attempt->totals, findings}, log,
        files->files);
    for (guint i = 0; i < files->files->len; i++)
        if (((QlLogFile *)files->files->pdata[i])->owner == log)
            report_left_out(attempt, files->files->pdata[i], findings);
}

static bool list_files(QlAttempt *attempt, GError **error)
{
    attempt->locator = ql_locator_new(&attempt->work, attempt->ledger);
    attempt->choice = ql_choice_new(attempt->options, attempt->ledger, attempt->locator, error);
    if (attempt->choice)
        attempt->files = ql_log_files_list(attempt->ledger, &attempt->choice->selection,
                                           &attempt->demands, &attempt->work, error);
    return attempt->files != NULL;
}

static bool check_evidence(QlAttempt *attempt, QlVerdict *proven, GError **error)
{
    bool is_read = attempt->work.is_for_one_chain
                       ? ql_chain_key_read(attempt, error)
                       : ql_checked_ledger_read(attempt->ledger, &attempt->demands, &attempt->work,
                                                attempt->anchor_check, error);
    if (!is_read || !list_files(attempt, error))
        return false;
    attempt->totals = ql_totals_new(attempt->ledger, attempt->files, &attempt->demands,
                                    &attempt->work, attempt->anchor_check);
    for_selected(attempt, locate_sound);
    for_selected(attempt, locate_damaged);
    ql_check_runs(attempt);
    for_selected(attempt, account_for_rest);
    for (guint i = 0; i < attempt->files->all->len; i++) {
        const QlLogFile *file = attempt->files->all->pdata[i];
        if (!file->owner && ql_totals_standing(attempt->totals, file) == QL_FILE_UNPROVEN)
            ql_explain_stray_file(attempt->totals, file, attempt->findings);
    }
    *proven = ql_totals_close(attempt->totals);
    return true;
}

static bool check_without_evidence(QlAttempt *attempt, GError **error)
{
    if (!ql_key_only_read(attempt, error))
        return false;
    ql_check_runs(attempt);
    ql_freshness_check(attempt->ledger, &attempt->demands, QL_NO_TIME);
    return true;
}

/* Beside a finding, a name that fits nothing may be that finding's doing. */
static bool check_names(const QlAttempt *attempt, GError **error)
{
    const QlChoice *choice = attempt->choice;
    if (!choice || attempt->report->findings->len > attempt->has_flaw[QL_FLAW_NO_LOGS])
        return true;
    if (choice->unmatched_glob)
        return ql_fail(error, QL_ERROR_USAGE, QL_NO_SUCH_LOG, choice->unmatched_glob);
    return !choice->absent_path || attempt->report->verdict != QL_INTACT ||
           ql_fail(error, QL_ERROR_USAGE,
                   "%s does not exist, though its log is intact; check the name",
                   choice->absent_path);
}

bool ql_file_audit_run(QlAttempt *attempt, GError **error)
{
    const QlAudit *options = attempt->options;
    const QlEvidence *evidence = attempt->work.evidence;
    QlVerdict proven = QL_INCOMPLETE;
    if (evidence ? !ql_explain_evidence_form(evidence, attempt->findings) &&
                       !check_evidence(attempt, &proven, error)
                 : !check_without_evidence(attempt, error))
        return false;
    ql_extraction_finish(&attempt->extraction, &attempt->work, attempt->report);
    if (ql_work_has_failed(&attempt->work)) {
        g_propagate_error(error, g_error_copy(attempt->work.error));
        return false;
    }
    ql_notes_add(attempt);
    ql_results_publish(attempt);
    ql_report_conclude(attempt->report, proven);
    if (options->wants_detail)
        ql_shown_lines_add(attempt);
    if (evidence && options->evidence_name)
        ql_rename_evidence(attempt->report, evidence->path, options->evidence_name);
    return check_names(attempt, error);
}
