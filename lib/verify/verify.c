/* The steps of an audit, in order. */
#include "verify/verify.h"

#include "format/entry.h"
#include "verify/alone.h"
#include "verify/check.h"
#include "verify/delegated.h"
#include "verify/excerpt.h"
#include "verify/extraction.h"
#include "verify/fresh.h"
#include "verify/history.h"
#include "verify/leftover.h"
#include "verify/match.h"
#include "verify/memory.h"
#include "verify/period.h"
#include "verify/rename.h"
#include "verify/runs.h"
#include "verify/select.h"
#include "verify/trace.h"
#include "verify/window.h"

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(QlAuditedLog *const *)a)->name, (*(QlAuditedLog *const *)b)->name);
}

static void for_selected(QlCase *audit_case, void (*step)(QlCase *, QlAuditedLog *))
{
    for (guint i = 0; i < audit_case->logs->len && !audit_case->is_stopped; i++)
        if (((QlAuditedLog *)audit_case->logs->pdata[i])->is_selected)
            step(audit_case, audit_case->logs->pdata[i]);
}

/* Evidence that was copied as text would fail in every line, so that is said once. */
static bool is_evidence_converted(QlCase *audit_case)
{
    g_autoptr(QlReader) reader = ql_evidence_heads(audit_case->evidence, NULL);
    QlSpan line = reader ? ql_reader_line(reader, QL_CONTROL_MAX) : ql_span_of("");
    bool has_bom = ql_span_starts(line, "\xef\xbb\xbf" QL_CONTROL_PREFIX);
    bool has_crlf = line.length > 1 && ql_ends_line(line) && line.data[line.length - 2] == '\r';
    if (has_bom || has_crlf)
        ql_findings_add(audit_case->findings,
                        &(QlDraftFinding){QL_KIND_CONVERTED, .file = audit_case->evidence->path},
                        "%s, so nothing can be verified",
                        has_crlf ? "the evidence's line ends were converted from LF to CRLF"
                                 : "a byte order mark (BOM) was added to the evidence");
    return has_bom || has_crlf;
}

static bool prepare_with_evidence(QlCase *audit_case, GError **error)
{
    if (is_evidence_converted(audit_case))
        return true;
    bool is_for_chain = ql_key_chain(audit_case->audit->key) != NULL;
    if (!(is_for_chain ? ql_delegated_read(audit_case, error) : ql_history_read(audit_case, error)))
        return false;
    g_ptr_array_sort(audit_case->logs, by_name);
    for (guint i = 0; i < audit_case->logs->len; i++)
        ql_window_apply(audit_case, audit_case->logs->pdata[i]);
    g_autoptr(QlSelection) selection = ql_selection_new(audit_case, error);
    if (!selection || !ql_selection_gather(selection, error))
        return false;
    ql_window_report_staleness(audit_case);
    for_selected(audit_case, ql_runs_build);
    for_selected(audit_case, ql_match_sound);
    for_selected(audit_case, ql_match_damaged);
    for_selected(audit_case, ql_check_missing);
    if (!is_for_chain)
        for_selected(audit_case, ql_leftovers_judge);
    return true;
}

static void publish_log(QlCase *audit_case, QlAuditedLog *log)
{
    QlReport *report = audit_case->report;
    GHashTable *accepted = audit_case->audit->accepted;
    QlLogResult *result = g_new(QlLogResult, 1);
    /* What is wrong with the ledger is wrong for every log. */
    *result = (QlLogResult){g_strdup(log->name), audit_case->common_verdict, .since = log->since,
                            .began = QL_NO_TIME};
    for (guint i = 0; i < log->runs->len; i++) {
        QlRun *run = log->runs->pdata[i];
        if (!ql_run_is_audited(run))
            continue;
        result->verdict =
            ql_verdict_worse(result->verdict, ql_findings_publish(run->findings, accepted, report));
        result->entries += run->verified;
        result->chains += run->chains->len;
        result->files += run->file != NULL;
    }
    ql_window_report_drops(audit_case, log);
    result->verdict =
        ql_verdict_worse(result->verdict, ql_findings_publish(log->findings, accepted, report));
    if (audit_case->audit->wants_detail)
        ql_trace_publish(audit_case, log, result);
    report->entries += result->entries;
    g_ptr_array_add(report->logs, result);
}

/* Beside a finding, a name that fits nothing may be that finding's doing. */
static bool check_names(const QlCase *audit_case, GError **error)
{
    if (audit_case->unmatched_glob)
        return ql_fail(error, QL_ERROR_USAGE, QL_NO_SUCH_LOG, audit_case->unmatched_glob);
    return !audit_case->absent_path ||
           ql_fail(error, QL_ERROR_USAGE,
                   "%s does not exist, though its log is intact; check the name",
                   audit_case->absent_path);
}

bool ql_verify(QlCase *audit_case, GError **error)
{
    if (!(audit_case->evidence ? prepare_with_evidence(audit_case, error)
                               : ql_alone_read(audit_case, error)))
        return false;
    g_ptr_array_sort(audit_case->logs, by_name);
    if (!audit_case->is_stopped)
        ql_check_runs(audit_case);
    ql_extraction_finish(audit_case);
    if (audit_case->error) {
        g_propagate_error(error, g_steal_pointer(&audit_case->error));
        return false;
    }
    /* Anyone can write such a claim, so no accepted power loss may stand for it. */
    if (audit_case->has_restarted && audit_case->report->time == QL_NO_TIME &&
        !audit_case->is_delegated)
        ql_findings_add(
            audit_case->findings,
            &(QlDraftFinding){QL_KIND_NO_EVIDENCE,
                              .hint = "start a writer on the host, and then take a new export"},
            "the ledger's head claims a power loss but cannot be proven, so nothing shows where "
            "the ledger ends");
    ql_fresh_judge_snapshot(audit_case);
    ql_recall_ledger(audit_case);
    ql_period_note_edges(audit_case);
    ql_period_report_end(audit_case);
    if (audit_case->credit < 0)
        ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_LIMIT},
                        "the input took far more work than honest logs of its size, so not all of "
                        "it was examined");
    audit_case->common_verdict =
        ql_findings_publish(audit_case->findings, audit_case->audit->accepted, audit_case->report);
    for_selected(audit_case, publish_log);
    if (audit_case->audit->wants_detail)
        ql_excerpts_publish(audit_case);
    ql_rename_evidence(audit_case);
    return audit_case->report->verdict != QL_INTACT || check_names(audit_case, error);
}
