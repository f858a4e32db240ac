#include "explain/other-files.h"

#include "explain/missing.h"
#include "explain/similar-files.h"

#define UNREADABLE "it cannot be read to its end: %s"

typedef struct {
    const QlLogFile *file;
    QlUnsealed unsealed;
} Unproven;

static QlDraftFinding draft_of(QlKind kind, const QlLogFile *file)
{
    return (QlDraftFinding){kind, file->owner ? file->owner->name : NULL, file->listed->path};
}

static void note(const QlOtherFiles *others, const QlCandidate *candidate, QlFileStanding standing)
{
    const QlLogFile *file = candidate->source.file;
    QlDraftFinding draft = draft_of(QL_KIND_ADOPTED, file);
    if (standing == QL_FILE_ADOPTED) {
        ql_findings_add(others->findings, &draft,
                        "it was there before sealing began; it has not changed since, but is not "
                        "verified");
    } else if (standing == QL_FILE_COPY) {
        draft.kind = QL_KIND_COPY;
        ql_findings_add(others->findings, &draft, "it is a copy of all or the start of %s",
                        candidate->original->listed->path);
    } else if (standing == QL_FILE_UNPROVEN) {
        draft.kind = QL_KIND_NOT_COVERED;
        ql_findings_add(
            others->findings, &draft,
            file->is_away
                ? "it is not sealed, and its name or its folder says that it is not this log's"
                : "it is not sealed, and its name is not that of a rotation");
    } else if (standing == QL_FILE_CARRIED && ql_carried_file_goes_on(file)) {
        draft.kind = QL_KIND_LATER;
        ql_findings_add(others->findings, &draft,
                        "its text lies past the snapshot, and was not read");
    }
}

/* Returns whether all of it was read. */
static bool report_unread(QlFindings *findings, const QlLogFile *file, const QlUnsealed *unsealed)
{
    QlDraftFinding draft = draft_of(QL_KIND_UNREADABLE_FILE, file);
    draft.identity = file->listed->path;
    if (!unsealed->loss)
        ql_findings_add(findings, &draft, UNREADABLE,
                        unsealed->obstacle ? unsealed->obstacle
                                           : "it unpacks to far more than any log of its size");
    return unsealed->loss != NULL;
}

static void report_unsealed(const QlOtherFiles *others, const Unproven *unproven, bool lacks_file)
{
    const QlLogFile *file = unproven->file;
    if (!report_unread(others->findings, file, &unproven->unsealed))
        return;
    const QlListedLog *foreign = ql_explain_foreign_log(others->locator, file->owner, file);
    QlDraftFinding draft = draft_of(QL_KIND_UNSEALED, file);
    draft.line = 1;
    draft.last_line = unproven->unsealed.lines;
    draft.loss = unproven->unsealed.loss;
    if (foreign && lacks_file)
        draft = (QlDraftFinding){QL_KIND_FOREIGN, draft.log, draft.file, 1};
    if (foreign) {
        ql_findings_add(others->findings, &draft,
                        "it holds entries that were sealed to another log, %s", foreign->name);
        return;
    }
    draft.hint = others->ledger->pruned > 0 ? QL_HINT_MAY_BE_PRUNED : NULL;
    ql_findings_add(others->findings, &draft,
                    "it stands under the log's names, but is not a file that was sealed to it");
}

/* As by zip, lzop or 7z. */
static bool is_packed_otherwise(QlSource source)
{
    g_autoptr(QlReader) reader = ql_source_open(source, NULL);
    QlSpan start = ql_reader_peek(reader, 64);
    const char *ending = strrchr(source.file->listed->path, '.');
    return source.layers == 0 && !source.file->is_own && ending &&
           g_regex_match_simple("^\\.(zip|7z|lzo|br|lrz)$", ending, G_REGEX_CASELESS | G_REGEX_RAW,
                                0) &&
           !g_utf8_validate_len((const char *)start.data, start.length, NULL);
}

void ql_explain_other_files(const QlOtherFiles *others, const QlListedLog *log,
                            const GPtrArray *files)
{
    g_autoptr(GArray) unproven = g_array_new(FALSE, FALSE, sizeof(Unproven));
    QlMissing missing = {others->totals, others->ledger->unaccepted_step, false, others->findings};
    for (guint i = 0; i < files->len; i++) {
        const QlLogFile *file = files->pdata[i];
        const QlCandidate *candidate = ql_locator_candidate(others->locator, log, file);
        QlFileStanding standing = ql_totals_standing(others->totals, file);
        if (file->owner != log)
            continue;
        if (standing != QL_FILE_UNPROVEN || ql_totals_may_leave(others->totals, file)) {
            note(others, candidate, standing);
            continue;
        }
        Unproven next = {file, ql_totals_claim_unsealed(others->totals, candidate->source)};
        missing.has_unreadable |= next.unsealed.obstacle || is_packed_otherwise(candidate->source);
        if (next.unsealed.loss || ql_locator_work(others->locator)->credit >= 0)
            g_array_append_val(unproven, next);
    }
    missing.is_cut_short = ql_locator_work(others->locator)->credit < 0;
    bool lacks_file = ql_explain_missing(&missing, ql_locator_runs(others->locator, log));
    for (guint i = 0; i < unproven->len; i++)
        report_unsealed(others, &g_array_index(unproven, Unproven, i), lacks_file);
}

void ql_explain_stray_file(QlTotals *totals, const QlLogFile *file, QlFindings *findings)
{
    QlUnsealed unsealed = ql_totals_claim_unsealed(totals, ql_candidate_of(file, NULL).source);
    if (report_unread(findings, file, &unsealed))
        ql_findings_add(
            findings,
            &(QlDraftFinding){QL_KIND_UNSEALED, .file = file->listed->path, .loss = unsealed.loss},
            "the ledger lists no log that this file belongs to");
}

void ql_explain_unreadable(const QlRun *run, const char *obstacle, bool is_tampered,
                           QlFindings *findings)
{
    if (is_tampered)
        ql_findings_clear(findings);
    QlDraftFinding draft = draft_of(QL_KIND_UNREADABLE_FILE, ql_run_file(run));
    draft.log = run->claim.log->name;
    ql_findings_add(findings, &draft, UNREADABLE, obstacle);
}
