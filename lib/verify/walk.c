/* Takes a walk from one chain to the next. */
#include "crypto/secret.h"
#include "verify/prefix.h"
#include "verify/source.h"

static void enter_chain(QlWalker *walker, guint index)
{
    g_clear_pointer(&walker->keys, ql_keys_free);
    walker->spot = (QlSpot){index, .time = walker->spot.time};
    walker->chain = index < walker->run->chains->len ? ql_run_chain(walker->run, index) : NULL;
    if (!walker->chain)
        return;
    walker->state = walker->chain->seed;
    walker->spot.time = walker->chain->opened;
    walker->end = walker->chain->has_end ? QL_END_UNTRIED : QL_END_NONE;
    walker->is_excused = walker->are_tags_reported = false;
}

void ql_walker_move(QlWalker *walker, const QlSpot *spot)
{
    while (walker->spot.chain < spot->chain) {
        ql_blame_end(walker);
        enter_chain(walker, walker->spot.chain + 1);
    }
    if (!walker->chain)
        return;
    if (spot->position == walker->spot.position + 1)
        ql_state_derive(&walker->state, QL_USE_NEXT, &walker->state);
    else if (spot->position != walker->spot.position)
        walker->is_over |=
            !ql_keys_after(ql_walker_keys(walker, spot->chain), spot->position, &walker->state);
    walker->spot = *spot;
}

/* How much text the ledger allows between the chain that has just ended and what follows. */
static guint64 gap_after(QlWalker *walker)
{
    guint next = walker->spot.chain + 1;
    if (next == walker->run->chains->len)
        return QL_UNLIMITED;
    guint64 start = ql_run_chain(walker->run, next)->offset;
    guint64 end =
        ql_walker_is_doubtful(walker) ? ql_reader_offset(walker->reader) : walker->chain->end.end;
    return start - MIN(start, end);
}

static void walk_chains(QlWalker *walker)
{
    while (walker->chain && !walker->is_over && !walker->audit_case->is_stopped) {
        bool has_ended = walker->chain->layout == QL_LAYOUT_INLINE ? ql_walk_inline(walker)
                                                                   : ql_walk_detached(walker);
        if (!has_ended)
            continue;
        QlPassed text = ql_walker_start_passing(walker);
        ql_walker_pass(walker, &text, gap_after(walker));
        ql_blame_text_after(walker, &text);
        guint next = walker->spot.chain + 1;
        ql_walker_move(walker, &(QlSpot){next, .time = next < walker->run->chains->len
                                                           ? ql_run_chain(walker->run, next)->opened
                                                           : 0});
    }
    if (walker->chain && walker->style != QL_WALK_STRICT)
        ql_walker_report(
            walker, (QlSighting){QL_KIND_CHANGED, .line = walker->line, .after = walker->spot.time},
            "the damage is too great to follow, so nothing from here on is verified");
}

static void report_pending(QlWalker *walker)
{
    const QlMark *end = ql_run_end(walker->run);
    if (!end || end->kind != QL_MARK_HEAD)
        return;
    g_autoptr(GBytes) pending = ql_source_pending(walker->audit_case, end);
    if (!pending)
        ql_walker_report(walker, (QlSighting){QL_KIND_HEAD},
                         "the pending bytes in the evidence are not those that the head declares");
    else if (end->pending > 0 && ql_reader_file_end(walker->reader) < end->end)
        ql_walker_report(
            walker, (QlSighting){QL_KIND_PENDING},
            "the evidence supplied %s that the file did not have yet",
            ql_counted(MIN(end->pending, end->end - ql_reader_file_end(walker->reader)),
                       "sealed byte", "sealed bytes")
                .text);
}

QlOutcome ql_walk(QlCase *audit_case, const QlRun *run, const QlFile *file, QlWalkStyle style,
                  unsigned undo)
{
    QlWalker walker = {audit_case, run, file, style, ql_source_open_run(audit_case, file, run),
                       .line = 1};
    if (undo)
        ql_reader_set_undo(walker.reader, undo);
    enter_chain(&walker, 0);
    ql_walk_prefix(&walker);
    walk_chains(&walker);
    report_pending(&walker);
    if (style != QL_WALK_FULL && walker.outcome.faults > 0)
        ql_credit_spend(&audit_case->credit, ql_reader_offset(walker.reader));
    ql_source_close(audit_case, file, walker.reader);
    g_clear_pointer(&walker.keys, ql_keys_free);
    g_clear_pointer(&walker.far_keys, ql_keys_free);
    g_clear_pointer(&walker.index, g_array_unref);
    ql_secret_wipe(&walker.state, sizeof walker.state);
    return walker.outcome;
}
