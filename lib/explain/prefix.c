#include "explain/prefix.h"

#include "explain/describe.h"

#define LOOKAHEAD ((size_t)256 << 10)

/* Where the run's first line really is, if the text before it has changed its length. */
static size_t find_first_line(QlWalker *walker, size_t expected)
{
    QlSpan text = ql_pass_peek(walker->pass, expected + LOOKAHEAD);
    guint32 first;
    if (!walker->at->chain || !ql_chain_first_line(walker->walk.work, walker->at->chain, &first) ||
        (expected < text.length && ql_fingerprint(ql_span_from(text, expected)) == first))
        return expected;
    for (size_t at = 0; at < text.length; at += ql_first_line(ql_span_from(text, at)).length)
        if (ql_fingerprint(ql_span_from(text, at)) == first)
            return at;
    return expected;
}

static void report_digested(QlWalker *walker)
{
    const QlPassAt *at = walker->at;
    if (at->start_unread > 0) {
        ql_pass_skip(walker->pass, find_first_line(walker, at->start_unread));
        ql_walker_report(
            walker, (QlDraftFinding){QL_KIND_CHANGED, .line = 1, .last_line = at->line - 1},
            at->start == QL_START_ADOPTED
                ? "the text that was in the file before sealing began has changed since"
                : "the lines carried over from the previous file are not what was sealed");
    } else if (at->start == QL_START_ADOPTED) {
        ql_walker_report(walker,
                         (QlDraftFinding){QL_KIND_ADOPTED, .line = 1, .last_line = at->start_lines},
                         "this text was in the file before sealing began; it has not changed "
                         "since, but is not verified");
    }
}

static void pass_unsealed(QlWalker *walker, guint64 length)
{
    const QlListedChain *chain = walker->at->chain;
    QlPassed text = ql_walker_start_passing(walker);
    ql_walker_pass(walker, &text, length);
    if (text.length == 0 || walker->is_over)
        return;
    QlDraftFinding draft = {QL_KIND_NO_EVIDENCE, .line = text.line,
                            .last_line = text.line + text.lines - 1,
                            .before = chain ? chain->opened : 0};
    if (walker->walk.work->evidence) {
        draft.kind = QL_KIND_UNSEALED;
        draft.loss = ql_pass_claim_unsealed(walker->pass);
    }
    if (walker->walk.is_pruned && draft.loss)
        draft.hint = QL_HINT_MAY_BE_PRUNED;
    ql_walker_report(walker, draft, "%s here %s to no chain",
                     ql_counted(text.lines, "line", "lines").text,
                     ql_plural(text.lines, "belongs", "belong"));
}

void ql_walk_prefix(QlWalker *walker)
{
    const QlRun *run = walker->walk.run;
    const QlPassAt *at = walker->at;
    if (!walker->walk.source.file)
        return;
    if (run->start > ql_source_furthest(walker->walk.source)) {
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_CHANGED},
                         "its first chain lies further into this archive than any log compresses, "
                         "so it was not read");
        walker->is_over = true;
        return;
    }
    report_digested(walker);
    if (at->spot.chain > 0 || at->spot.position > 0 || at->start == QL_START_ADOPTED)
        return;
    guint64 known = run->claim.carrier ? (guint64)run->claim.carrier->end.cut : 0;
    if (!walker->walk.work->is_for_one_chain)
        pass_unsealed(walker, at->chain ? run->start - known : QL_UNLIMITED);
    else
        while (ql_pass_skip(walker->pass, MIN(run->start - ql_walker_offset(walker), LOOKAHEAD))
                   .length > 0)
            continue;
}
