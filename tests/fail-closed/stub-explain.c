/* Takes away all that lib/explain/ does for an audit. */
#include "explain/conversions.h"
#include "explain/evidence-form.h"
#include "explain/missing.h"
#include "explain/other-files.h"
#include "explain/similar-files.h"
#include "explain/stream/explainer.h"
#include "explain/walk.h"
#include "faults.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

G_GNUC_PRINTF(3, 4)
void __wrap_ql_findings_add(QlFindings *findings, const QlDraftFinding *draft, const char *format,
                            ...);

WRAP(void, ql_findings_add, QlFindings *findings, const QlDraftFinding *draft, const char *format,
     ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!faults.is_mute)
        __real_ql_findings_add(findings, draft, "%s", message);
}

WRAP(QlWalked, ql_explain_pass, QlPass *pass, const QlWalk *walk)
{
    return faults.is_stubbed ? (QlWalked){0} : __real_ql_explain_pass(pass, walk);
}

WRAP(bool, ql_explain_evidence_form, const QlEvidence *evidence, QlFindings *findings)
{
    return !faults.is_stubbed && __real_ql_explain_evidence_form(evidence, findings);
}

WRAP(bool, ql_run_is_missing, const QlRun *run)
{
    return !faults.is_stubbed && __real_ql_run_is_missing(run);
}

WRAP(void, ql_explain_similar_files, QlLocator *locator, const QlListedLog *log,
     const GPtrArray *files)
{
    faults_note_files(files);
    if (!faults.is_stubbed)
        __real_ql_explain_similar_files(locator, log, files);
}

WRAP(const QlListedLog *, ql_explain_foreign_log, QlLocator *locator, const QlListedLog *log,
     const QlLogFile *file)
{
    return faults.is_stubbed ? NULL : __real_ql_explain_foreign_log(locator, log, file);
}

WRAP(void, ql_explain_other_files, const QlOtherFiles *others, const QlListedLog *log,
     const GPtrArray *files)
{
    if (!faults.is_stubbed)
        __real_ql_explain_other_files(others, log, files);
}

WRAP(void, ql_explain_stray_file, QlTotals *totals, const QlLogFile *file, QlFindings *findings)
{
    if (!faults.is_stubbed)
        __real_ql_explain_stray_file(totals, file, findings);
}

WRAP(QlStreamExplainer *, ql_stream_explainer_new, QlStreamRules *rules, const GPtrArray *files,
     bool wants_detail)
{
    return faults.is_stubbed ? NULL : __real_ql_stream_explainer_new(rules, files, wants_detail);
}

WRAP(QlVerdict, ql_stream_explain_result, QlStreamExplainer *explainer,
     const QlStreamResult *result, QlLogResult *log, QlReport *report)
{
    return faults.is_stubbed ? QL_INTACT
                             : __real_ql_stream_explain_result(explainer, result, log, report);
}

WRAP(bool, ql_stream_explain_rest, QlStreamExplainer *explainer, QlReport *report)
{
    return !faults.is_stubbed && __real_ql_stream_explain_rest(explainer, report);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
