/* Runs for which no file was found. */
#include "verify/check.h"
#include "verify/runs.h"

/* Whether the host declares that the file was emptied, or never reached the disk. A walk with no
 * file then says what that cost, and checks the declaration. */
static bool is_declared_lost(const QlRun *run)
{
    const QlMark *end = ql_run_end(run);
    if (end && end->cut != QL_NONE && !end->copied && run->chains->len == 1)
        return true;
    for (guint i = 0; i < run->chains->len; i++) {
        const QlListedChain *chain = ql_run_chain(run, i);
        if (chain->has_end && chain->end.bytes > 0 &&
            (chain->end.doubt == QL_NONE || chain->end.doubt > 1))
            return false;
    }
    return !run->carrier;
}

static bool is_lacking(const QlRun *run)
{
    return run && !run->file && ql_run_needs_file(run) && !is_declared_lost(run);
}

static const QlListedChain *chain_at(const QlRun *run, bool last)
{
    return run->chains->len > 0 ? ql_run_chain(run, last ? run->chains->len - 1 : 0) : run->carrier;
}

static QlKind kind_of(const QlRun *first, const QlRun *last, bool is_oldest)
{
    if (chain_at(last, true)->held_by_clock)
        return QL_KIND_HELD_BY_CLOCK;
    return is_oldest && first->log->since == QL_NO_TIME && ql_run_after(last)
               ? QL_KIND_OLDEST_MISSING
               : QL_KIND_MISSING_FILE;
}

/* Reports the missing runs from this one on as one finding, and returns the run after them. */
static QlRun *report_from(QlCase *audit_case, QlRun *first, bool is_oldest)
{
    QlDraftFinding draft = {
        .log = first->log->name, .file = first->log->name, .after = chain_at(first, false)->opened};
    guint64 files = 0;
    QlRun *last = first;
    for (QlRun *run = first; is_lacking(run) && chain_at(run, true)->held_by_clock ==
                                                    chain_at(first, true)->held_by_clock;
         run = ql_run_after(run)) {
        run->is_missing = true;
        draft.entries += run->entries;
        files++;
        last = run;
    }
    const QlListedChain *end = chain_at(last, true);
    QlIdText id = ql_id_text(&end->id);
    draft.kind = kind_of(first, last, is_oldest);
    draft.before = end->has_end ? end->end.time : 0;
    draft.identity = draft.kind == QL_KIND_HELD_BY_CLOCK ? audit_case->unaccepted_step : id.text;
    ql_findings_add(first->findings, &draft, "%s of this log, with %s, %s missing%s",
                    ql_counted(files, draft.kind == QL_KIND_MISSING_FILE ? "file" : "old file",
                               draft.kind == QL_KIND_MISSING_FILE ? "files" : "old files")
                        .text,
                    ql_counted(draft.entries, "sealed entry", "sealed entries").text,
                    ql_plural(files, "is", "are"),
                    draft.kind == QL_KIND_HELD_BY_CLOCK
                        ? ", and would have expired but for a forward step of the clock"
                        : "");
    return ql_run_after(last);
}

void ql_check_missing(QlCase *audit_case, QlAuditedLog *log)
{
    QlRun *run = log->runs->len > 0 ? log->runs->pdata[0] : NULL;
    if (run && !ql_run_is_audited(run))
        run = ql_run_after(run);
    for (bool is_oldest = true; run;) {
        is_oldest = is_oldest && !run->file;
        run = is_lacking(run) ? report_from(audit_case, run, is_oldest) : ql_run_after(run);
    }
}
