#include "explain/classify.h"

static bool are_later_chains_in_doubt(const QlWalker *walker, const QlSpot *beyond)
{
    for (guint i = walker->at->spot.chain + 1; i < beyond->chain + (beyond->position > 0); i++) {
        const QlListedChain *chain = ql_walker_chain(walker, i);
        if (chain->end.bytes > 0 && chain->end.doubt == QL_NONE)
            return false;
    }
    return true;
}

void ql_classify_mismatch(QlWalker *walker, const QlMismatch *mismatch)
{
    if (mismatch->to == 0 && !mismatch->lacks_positions) {
        ql_classify_text_after(walker, &mismatch->text);
        return;
    }
    QlDamaged damaged = {mismatch->from, mismatch->to, mismatch->entries};
    const QlLoss *loss = are_later_chains_in_doubt(walker, &mismatch->beyond)
                             ? ql_pass_claim_power_loss(walker->pass, damaged)
                             : NULL;
    if (!loss && mismatch->lacks_positions)
        loss = ql_pass_claim_copytruncate(walker->pass, damaged);
    if (loss)
        ql_describe_loss(walker, mismatch, loss);
    else
        ql_describe_tampering(walker, mismatch);
}

void ql_classify_tags(QlWalker *walker, const QlPassed *text, guint64 entries, guint64 to)
{
    guint64 from = walker->at->spot.position;
    g_autofree char *identity =
        ql_walker_identify(walker, from, entries, &walker->at->skipped_checksum);
    QlDraftFinding draft = text && entries > 0 ? ql_walker_draft(walker, QL_KIND_TAGS, text)
                                               : (QlDraftFinding){QL_KIND_TAGS};
    draft.entries = entries;
    draft.identity = identity;
    if (ql_pass_doubts(walker->pass, to)) {
        if (!text || (text->length == 0 && entries == 0))
            return; /* the doubt itself is reported at the chain's end */
        draft.kind = QL_KIND_POWER_LOSS;
        draft.loss = ql_pass_claim_power_loss(walker->pass, (QlDamaged){from, to, entries});
    }
    /* The claim is not authentic, so it leaves a finding that cannot be accepted. */
    if (!draft.loss && walker->at->chain->expired &&
        ql_evidence_is_narrowed(walker->walk.work->evidence)) {
        draft.kind = QL_KIND_NO_EVIDENCE;
        draft.hint = "the export says that it was narrowed, and its host may run a release that "
                     "leaves out old tags; export without --since";
    }
    walker->are_tags_reported = true;
    g_autofree char *cost = entries > 0
                                ? g_strdup_printf(", so %s cannot be verified",
                                                  ql_counted(entries, "entry", "entries").text)
                                : NULL;
    ql_walker_report(walker, draft, "the tags of chain %s are damaged or missing%s",
                     ql_id_text(&walker->at->chain->id).text, cost ? cost : "");
}

void ql_classify_text_after(QlWalker *walker, const QlPassed *text)
{
    if (text->length == 0)
        return;
    QlDraftFinding draft = ql_walker_draft(walker, QL_KIND_POWER_LOSS, text);
    QlCounted lines = ql_counted(text->lines, "line", "lines");
    draft.loss = ql_pass_claim_power_loss(
        walker->pass, (QlDamaged){QL_CHAIN_MAX_POSITIONS, QL_CHAIN_MAX_POSITIONS + 1});
    if (draft.loss) {
        ql_walker_report(walker, draft,
                         "the host declares a power loss, and %s here cannot be verified",
                         lines.text);
    } else if (!ql_pass_has_end(walker->pass)) {
        draft.kind = walker->walk.work->evidence ? QL_KIND_UNSEALED : QL_KIND_NO_EVIDENCE;
        draft.hint = walker->walk.work->evidence ? "see the finding about the chain's end" : NULL;
        ql_walker_report(walker, draft, "%s here cannot be verified without the chain's end",
                         lines.text);
    } else {
        draft.kind = QL_KIND_UNSEALED;
        draft.loss = ql_pass_claim_unsealed(walker->pass);
        ql_walker_report(walker, draft, "%s here %s not sealed", lines.text,
                         ql_plural(text->lines, "was", "were"));
    }
}

static void report_no_end(QlWalker *walker, QlDraftFinding draft, const QlListedChain *chain)
{
    QlIdText id = ql_id_text(&chain->id);
    draft.identity = id.text;
    if (draft.loss || (walker->walk.is_state_damaged && !chain->has_end)) {
        draft.kind = draft.loss ? QL_KIND_POWER_LOSS : QL_KIND_DAMAGED_STATE;
        ql_walker_report(walker, draft,
                         "the host has lost the key of chain %s, so nothing shows where it ends",
                         id.text);
        return;
    }
    draft.kind = QL_KIND_HEAD;
    if (chain->has_end)
        ql_walker_report(walker, draft, "the %s of chain %s is not authentic",
                         chain->end.kind == QL_MARK_HEAD ? "head" : "close", id.text);
    else
        ql_walker_report(walker, draft, "chain %s has neither a close nor a head", id.text);
}

static void leave_chain(QlWalker *walker)
{
    const QlListedChain *chain = walker->at->chain;
    guint64 damaged = ql_pass_inline_damage(walker->pass);
    if (damaged > 0)
        ql_classify_tags(walker, NULL, 0, damaged);
    ql_describe_held(walker);
    QlDraftFinding draft = {QL_KIND_POWER_LOSS, .line = walker->at->line,
                            .after = walker->at->spot.time};
    bool has_end = ql_pass_has_end(walker->pass);
    draft.loss = ql_pass_leave_chain(walker->pass);
    walker->are_tags_reported = false;
    if (!has_end && walker->walk.work->evidence) {
        report_no_end(walker, draft, chain);
    } else if (draft.loss) {
        draft.before = chain->end.time;
        ql_walker_report(walker, draft,
                         "the host declares a power loss, in which entries after the last one "
                         "here may have been lost");
    }
}

void ql_walker_move_to_chain(QlWalker *walker, guint chain)
{
    while (walker->at->spot.chain < chain) {
        leave_chain(walker);
        /* No damage to the file can touch a chain that has put nothing in it. */
        const QlListedChain *next = walker->at->chain;
        if (walker->at->spot.chain < chain && next->has_end && next->end.bytes == 0 &&
            next->end.doubt == QL_NONE && !ql_pass_follow(walker->pass))
            ql_classify_tags(walker, NULL, 0, 1);
    }
}
