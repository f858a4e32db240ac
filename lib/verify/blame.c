/* Says what a failed step of a walk means: tampering, or a loss that the host has declared. */
#include "verify/walker.h"

static QlFindings *findings_of(const QlWalker *walker)
{
    return walker->style == QL_WALK_FULL ? walker->run->findings : walker->run->log->findings;
}

void ql_walker_report(QlWalker *walker, QlDraftFinding draft, const char *format, ...)
{
    ql_blame_held(walker);
    bool is_fault = ql_kind_verdict(draft.kind) != QL_INTACT;
    walker->outcome.faults += is_fault;
    walker->outcome.is_tampered |= ql_kind_verdict(draft.kind) == QL_TAMPERED;
    walker->is_over |= is_fault && walker->style == QL_WALK_STRICT;
    if (walker->style < QL_WALK_COPY || (walker->style == QL_WALK_COPY && !is_fault))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    draft.log = walker->run->log->name;
    draft.file = walker->file ? walker->file->listed->path : NULL;
    if (!walker->file)
        draft.line = draft.last_line = 0;
    draft.awaits_gaps = is_fault && walker->chain;
    /* Text that may have been sealed must not vanish with its finding. Unsealed text may. */
    if (draft.awaits_gaps && draft.identity &&
        (draft.kind != QL_KIND_UNSEALED || walker->end == QL_END_NONE))
        ql_checksum_add(&walker->gaps.checksum, ql_span_of(draft.identity));
    ql_findings_add(findings_of(walker), &draft, "%s", message);
}

/* Entries that are proven before an authentic end do not count, so an open chain may grow. */
void ql_blame_bind(QlWalker *walker)
{
    if (walker->style < QL_WALK_COPY || walker->outcome.faults == walker->faults_before)
        return;
    bool has_end = ql_walker_has_end(walker);
    if (has_end)
        ql_gaps_prove(&walker->gaps, walker->chain->end.pos, walker->chain->end.pos);
    QlId checksum = has_end ? walker->gaps.checksum : ql_gaps_unended(&walker->gaps);
    ql_findings_bind(findings_of(walker), &checksum);
}

/* A chain with no end has an excuse if the host says that its key is gone. */
static QlKind excuse_for_no_end(const QlWalker *walker, const QlListedChain *chain)
{
    const QlCase *audit_case = walker->audit_case;
    if (!audit_case->evidence)
        return QL_KIND_NO_EVIDENCE;
    if (chain->lost || (chain->has_end && chain->end.doubt != QL_NONE) ||
        (audit_case->has_restarted && !(chain->has_end && chain->end.kind == QL_MARK_CLOSE)))
        return QL_KIND_POWER_LOSS;
    return audit_case->is_state_damaged && !chain->has_end ? QL_KIND_DAMAGED_STATE : QL_KIND_HEAD;
}

bool ql_walker_doubts(QlWalker *walker, guint64 to)
{
    if (!ql_walker_has_end(walker))
        return excuse_for_no_end(walker, walker->chain) == QL_KIND_POWER_LOSS;
    return walker->chain->end.doubt != QL_NONE && (gint64)to > walker->chain->end.doubt;
}

bool ql_walker_is_doubtful(QlWalker *walker)
{
    return !ql_walker_has_end(walker) || walker->chain->end.doubt != QL_NONE;
}

char *ql_walker_identify(const QlWalker *walker, const QlPassed *text, guint64 from,
                         guint64 entries)
{
    return g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                           " %s",
                           ql_id_text(&walker->chain->id).text, from, entries, text->length,
                           ql_id_text(&text->checksum).text);
}

QlDraftFinding ql_walker_sighting(const QlWalker *walker, QlKind kind, const QlPassed *text)
{
    return (QlDraftFinding){kind, .line = text->line,
                            .last_line = text->line + MAX(text->lines, 1) - 1,
                            .after = walker->spot.time};
}

void ql_blame_tags(QlWalker *walker, const QlPassed *text, guint64 entries, guint64 to)
{
    g_autofree char *identity =
        ql_walker_identify(walker, text ? text : &(QlPassed){0}, walker->spot.position, entries);
    QlDraftFinding draft = text && entries > 0 ? ql_walker_sighting(walker, QL_KIND_TAGS, text)
                                               : (QlDraftFinding){QL_KIND_TAGS};
    draft.entries = entries;
    draft.identity = identity;
    if (ql_walker_doubts(walker, to)) {
        draft.kind = QL_KIND_POWER_LOSS;
        if (!text || (text->length == 0 && entries == 0))
            return; /* the doubt itself is reported at the chain's end */
        walker->is_excused = true;
    }
    walker->are_tags_reported = true;
    g_autofree char *loss = entries > 0
                                ? g_strdup_printf(", so %s cannot be verified",
                                                  ql_counted(entries, "entry", "entries").text)
                                : NULL;
    ql_walker_report(walker, draft, "the tags of chain %s are damaged or missing%s",
                     ql_id_text(&walker->chain->id).text, loss ? loss : "");
}

void ql_blame_text_after(QlWalker *walker, const QlPassed *text)
{
    if (text->length == 0)
        return;
    const QlListedChain *chain = walker->chain;
    g_autofree char *identity = ql_walker_identify(walker, text, QL_CHAIN_MAX_POSITIONS, 0);
    QlDraftFinding draft = ql_walker_sighting(walker, QL_KIND_UNSEALED, text);
    draft.identity = identity;
    QlCounted lines = ql_counted(text->lines, "line", "lines");
    if (ql_walker_doubts(walker, QL_CHAIN_MAX_POSITIONS + 1)) {
        draft.kind = QL_KIND_POWER_LOSS;
        walker->is_excused = true;
        ql_walker_report(walker, draft,
                         "the host declares a power loss, and %s here cannot be verified",
                         lines.text);
    } else if (!ql_walker_has_end(walker)) {
        draft.kind = walker->audit_case->evidence ? QL_KIND_UNSEALED : QL_KIND_NO_EVIDENCE;
        ql_walker_report(walker, draft, "%s here cannot be verified without the chain's end",
                         lines.text);
    } else {
        /* The chain was still open when its file grew. */
        if (chain->end.kind == QL_MARK_HEAD || chain->end.end > chain->offset + chain->end.bytes)
            draft.kind = QL_KIND_INSERTED;
        ql_walker_report(walker, draft, "%s here %s not sealed", lines.text,
                         ql_plural(text->lines, "was", "were"));
    }
}

void ql_blame_end(QlWalker *walker)
{
    ql_blame_held(walker);
    const QlListedChain *chain = walker->chain;
    QlIdText id = ql_id_text(&chain->id);
    g_autofree char *identity = ql_walker_identify(
        walker, &(QlPassed){0}, walker->spot.position,
        ql_walker_has_end(walker) ? 0 : walker->outcome.entries - walker->verified_before);
    QlDraftFinding draft = {QL_KIND_POWER_LOSS, .line = walker->line, .after = walker->spot.time,
                            .identity = identity};
    if (ql_walker_has_end(walker)) {
        draft.before = chain->end.time;
        if (chain->end.doubt != QL_NONE && !walker->is_excused)
            ql_walker_report(walker, draft,
                             "the host declares a power loss, in which entries after the last one "
                             "here may have been lost");
        return;
    }
    draft.kind = excuse_for_no_end(walker, chain);
    if (draft.kind == QL_KIND_HEAD && chain->has_end)
        ql_walker_report(walker, draft, "the %s of chain %s is not authentic",
                         chain->end.kind == QL_MARK_HEAD ? "head" : "close", id.text);
    else if (draft.kind == QL_KIND_HEAD)
        ql_walker_report(walker, draft, "chain %s has neither a close nor a head", id.text);
    else if (draft.kind != QL_KIND_NO_EVIDENCE)
        ql_walker_report(walker, draft,
                         "the host has lost the key of chain %s, so nothing shows where it ends",
                         id.text);
}
