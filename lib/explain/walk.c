#include "explain/walk.h"

#include "explain/damage.h"
#include "explain/detached.h"
#include "explain/prefix.h"

#define TRIAL_COST 65536

/* Returns whether the chain has ended. Otherwise damage has moved the spot. */
static bool walk_chain(QlWalker *walker)
{
    const QlListedChain *chain = walker->at->chain;
    if (ql_pass_follow(walker->pass))
        return true;
    if (chain->layout == QL_LAYOUT_DETACHED)
        return ql_walk_detached(walker);
    bool is_at_end = walker->at->spot.position == chain->end.since && ql_pass_has_end(walker->pass);
    ql_walk_damage(walker, is_at_end ? &chain->end : NULL);
    return false;
}

/* How much text the ledger allows between the chain that has just ended and what follows. */
static guint64 gap_after(QlWalker *walker)
{
    guint next = walker->at->spot.chain + 1;
    if (next == ql_walker_chain_count(walker))
        return walker->walk.work->is_for_one_chain ? 0 : QL_UNLIMITED;
    guint64 start = ql_walker_chain(walker, next)->offset;
    guint64 end = ql_walker_offset(walker);
    /* A close may count, within its `end`, text that another program added after its last entry. */
    if (!ql_walker_is_doubtful(walker))
        end = MIN(walker->at->chain->end.end, walker->is_tampered ? QL_UNLIMITED : end);
    return start - MIN(start, end);
}

static void walk_chains(QlWalker *walker)
{
    while (walker->at->chain && ql_walker_goes_on(walker)) {
        if (!walk_chain(walker))
            continue;
        ql_describe_held(walker);
        QlPassed text = ql_walker_start_passing(walker);
        ql_walker_pass(walker, &text, gap_after(walker));
        if (walker->is_over)
            break;
        ql_classify_text_after(walker, &text);
        ql_walker_move_to_chain(walker, walker->at->spot.chain + 1);
    }
    ql_describe_held(walker);
    if (walker->at->chain && walker->is_tampered)
        ql_walker_report(walker,
                         (QlDraftFinding){QL_KIND_CHANGED, .line = walker->at->line,
                                          .after = walker->at->spot.time},
                         "the damage is too great to follow, so nothing from here on is verified");
}

static void report_tail(QlWalker *walker, const QlMark *end)
{
    QlTail tail = ql_pass_check_tail(walker->pass);
    guint64 file_end = ql_reader_file_end(ql_pass_reader(walker->pass));
    QlIdText id = ql_id_text(&end->chain);
    const char *role = end->cut == QL_NONE ? "pending" : "carried";
    if (tail.kind == QL_TAIL_NOT_DECLARED)
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_HEAD},
                         "the pending bytes in the evidence are not those that the head declares");
    else if (end->pending > 0 && file_end < end->end)
        ql_walker_report(
            walker, (QlDraftFinding){QL_KIND_PENDING},
            "the evidence supplied %s that the file did not have yet",
            ql_counted(MIN(end->pending, end->end - file_end), "sealed byte", "sealed bytes").text);
    if (walker->is_tampered || walker->at->chain)
        return;
    if (tail.kind == QL_TAIL_NOT_LAST)
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_HEAD},
                         "the bytes that chain %s declares as %s are not its last", id.text, role);
    else if (tail.kind == QL_TAIL_BESIDE_LOSS)
        ql_walker_report(
            walker,
            (QlDraftFinding){end->cut == QL_NONE ? QL_KIND_POWER_LOSS : QL_KIND_COPYTRUNCATE,
                             .after = walker->at->spot.time, .loss = tail.loss},
            "the bytes that chain %s declares as %s cannot be verified beside this loss", id.text,
            role);
}

static bool report_later(QlWalker *walker)
{
    QlSource source = walker->walk.source;
    if (!source.file || !source.file->is_loose || source.layers > 0 ||
        walker->walk.work->is_for_one_chain || walker->at->chain ||
        source.file->listed->size <= ql_walker_offset(walker))
        return false;
    ql_walker_report(walker, (QlDraftFinding){QL_KIND_LATER, .line = walker->at->line},
                     "the text from here on lies past the snapshot, and was not read");
    return true;
}

QlWalked ql_explain_pass(QlPass *pass, const QlWalk *walk)
{
    QlWalker walker = {*walk, pass, ql_pass_at(pass)};
    ql_walk_prefix(&walker);
    walk_chains(&walker);
    const QlMark *end = ql_last_end(walk->run->claim.chains);
    if (end)
        report_tail(&walker, end);
    bool has_later_text = report_later(&walker);
    g_clear_pointer(&walker.starts, g_array_unref);
    return (QlWalked){walker.is_tampered, has_later_text};
}

QlPassAt ql_walk_quietly(QlWork *work, const QlRun *run, QlSource source)
{
    QlClaim claim = run->claim;
    claim.source = source;
    g_autoptr(QlPass) pass = ql_pass_new(work, &claim, 0, NULL);
    ql_pass_follow_all(pass);
    ql_explain_pass(pass, &(QlWalk){work, run, source});
    ql_credit_spend(&work->credit, TRIAL_COST + ql_reader_offset(ql_pass_reader(pass)));
    return *ql_pass_at(pass);
}
