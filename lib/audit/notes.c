#include "audit/notes.h"

static bool has_any_flaw(const QlAttempt *attempt, QlFlawKind first, QlFlawKind last)
{
    return memchr(attempt->has_flaw + first, true, last - first + 1) != NULL;
}

static void note_pruned(QlAttempt *attempt)
{
    const bool *has_flaw = attempt->has_flaw;
    if (attempt->ledger->pruned > 0 && !has_flaw[QL_FLAW_PRUNED] &&
        !has_flaw[QL_FLAW_PRUNED_EARLY] && !has_flaw[QL_FLAW_PRUNED_BY_CLOCK])
        ql_findings_add(attempt->findings, &(QlDraftFinding){QL_KIND_EXPIRED},
                        "the ledger is pruned up to volume %" G_GUINT64_FORMAT,
                        attempt->ledger->pruned);
}

/* The claim is not authentic, so it excuses nothing. */
static void note_narrowed(QlAttempt *attempt)
{
    if (ql_evidence_is_narrowed(attempt->work.evidence))
        ql_findings_add(attempt->findings, &(QlDraftFinding){QL_KIND_NARROWED},
                        "the export says that it was narrowed; what it leaves out is missing, "
                        "unless you verify with the --log and --since that you asked it for");
}

static void note_anchor(QlAttempt *attempt)
{
    if (attempt->anchor_check && !attempt->anchor)
        ql_findings_add(attempt->findings, &(QlDraftFinding){QL_KIND_ANCHOR},
                        "there was no anchor yet, so no earlier audit was compared");
    else if (attempt->anchor && !has_any_flaw(attempt, QL_FLAW_VOLUME_GONE, QL_FLAW_CHAIN_FORKED))
        ql_findings_add(attempt->findings,
                        &(QlDraftFinding){QL_KIND_ANCHOR, .after = attempt->anchor->time},
                        "compared with the anchor of an earlier audit");
}

/* Such logs would otherwise get a note each, for ever. */
static void note_forgotten(QlAttempt *attempt)
{
    guint count = 0;
    for (guint i = 0; i < attempt->logs->len; i++) {
        const QlAuditedLog *log = attempt->logs->pdata[i];
        count += log->is_idle && log->listed->chains->len == 0 && !attempt->files->logs[i].own;
    }
    if (count > 0)
        ql_findings_add(attempt->findings, &(QlDraftFinding){QL_KIND_EXPIRED},
                        "%s that earlier audits saw %s neither evidence nor a file any more",
                        ql_counted(count, "log", "logs").text, ql_plural(count, "has", "have"));
}

void ql_notes_add(QlAttempt *attempt)
{
    note_pruned(attempt);
    note_narrowed(attempt);
    note_anchor(attempt);
    note_forgotten(attempt);
    ql_period_note_edges(&attempt->edges, attempt->findings);
    ql_period_report_end(attempt->options, attempt->ledger->time, attempt->findings);
    if (attempt->work.credit < 0)
        ql_findings_add(attempt->findings, &(QlDraftFinding){QL_KIND_LIMIT},
                        "the input took far more work than honest logs of its size, so not all of "
                        "it was examined");
}
