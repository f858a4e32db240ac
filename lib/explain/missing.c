#include "explain/missing.h"

/* Whether the host declares that the file was emptied, or never reached the disk. A walk with no
 * file then says what that cost, and checks the declaration. */
static bool is_declared_lost(const QlRun *run)
{
    const QlMark *end = ql_last_end(run->claim.chains);
    if (end && end->cut != QL_NONE && !end->copied && run->claim.chains->len == 1)
        return true;
    for (guint i = 0; i < run->claim.chains->len; i++) {
        const QlListedChain *chain = ql_run_chain(run, i);
        if (chain->has_end && chain->end.bytes > 0 &&
            (chain->end.doubt == QL_NONE || chain->end.doubt > 1))
            return false;
    }
    return !run->claim.carrier;
}

bool ql_run_is_missing(const QlRun *run)
{
    return run && !ql_run_file(run) && ql_run_needs_file(run) && !is_declared_lost(run);
}

/* Neighbours that are missing. */
typedef struct {
    const QlRun *first, *last;
    guint64 files, entries;
} Stretch;

static Stretch measure(const QlRun *first)
{
    Stretch stretch = {first, first};
    for (const QlRun *run = first; ql_run_is_missing(run) && ql_run_last(run)->held_by_clock ==
                                                                 ql_run_last(first)->held_by_clock;
         run = run->next) {
        stretch.entries += run->entries;
        stretch.files++;
        stretch.last = run;
    }
    return stretch;
}

static QlKind report(const QlMissing *missing, const Stretch *stretch)
{
    const QlClaim *first = &stretch->first->claim;
    const QlListedChain *start = first->chains->len > 0 ? first->chains->pdata[0] : first->carrier;
    const QlListedChain *end = ql_run_last(stretch->last);
    QlIdText id = ql_id_text(&end->id);
    QlDraftFinding draft = {QL_KIND_MISSING_FILE,   first->log->name,
                            first->log->name,       .entries = stretch->entries,
                            .after = start->opened, .before = end->has_end ? end->end.time : 0,
                            .identity = id.text};
    const char *cause = "";
    if (missing->has_unreadable) {
        draft.kind = QL_KIND_UNREADABLE_FILE;
        draft.hint = "unpack or restore those files, and verify again; gzip, bzip2, xz, lzip, lz4 "
                     "and zstd archives are read";
        cause = ", or among the files that cannot be read";
    } else if (missing->is_cut_short) {
        draft.kind = QL_KIND_LIMIT;
        cause = ", or among the files that were not examined";
    } else if (end->held_by_clock) {
        draft.kind = QL_KIND_HELD_BY_CLOCK;
        draft.loss = missing->unaccepted_step;
        cause = ", and would have expired but for a forward step of the clock";
    } else if ((draft.loss = ql_totals_claim_oldest_missing(missing->totals, end))) {
        draft.kind = QL_KIND_OLDEST_MISSING;
    }
    ql_findings_add(missing->findings, &draft, "%s of this log, with %s, %s missing%s",
                    ql_counted(stretch->files, draft.loss ? "old file" : "file",
                               draft.loss ? "old files" : "files")
                        .text,
                    ql_counted(stretch->entries, "sealed entry", "sealed entries").text,
                    ql_plural(stretch->files, "is", "are"), cause);
    return draft.kind;
}

bool ql_explain_missing(const QlMissing *missing, const GPtrArray *runs)
{
    bool is_tampered = false;
    for (const QlRun *run = runs->len > 0 ? runs->pdata[0] : NULL; run; run = run->next) {
        if (!ql_run_is_missing(run))
            continue;
        Stretch stretch = measure(run);
        is_tampered |= report(missing, &stretch) == QL_KIND_MISSING_FILE;
        run = stretch.last;
    }
    return is_tampered;
}
