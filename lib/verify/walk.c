/* Takes a walk from one chain to the next. */
#include "crypto/secret.h"
#include "verify/decipher.h"
#include "verify/echo.h"
#include "verify/period.h"
#include "verify/prefix.h"
#include "verify/source.h"

#define TRIAL_COST 65536

static void enter_chain(QlWalker *walker, guint index)
{
    g_clear_pointer(&walker->keys, ql_keys_free);
    walker->spot = (QlSpot){index, .time = walker->spot.time};
    walker->chain = index < walker->run->chains->len ? ql_run_chain(walker->run, index) : NULL;
    if (!walker->chain)
        return;
    walker->verified_before = walker->outcome.entries;
    walker->faults_before = walker->outcome.faults;
    walker->gaps = (QlGaps){0};
    walker->state = walker->chain->seed;
    walker->spot.time = walker->chain->opened;
    walker->end = walker->chain->has_end ? QL_END_UNTRIED : QL_END_NONE;
    walker->is_excused = walker->are_tags_reported = false;
}

void ql_walker_move(QlWalker *walker, const QlSpot *spot)
{
    while (walker->spot.chain < spot->chain) {
        ql_echo_finish(walker);
        ql_blame_end(walker);
        ql_decipher_finish(walker);
        ql_blame_bind(walker);
        enter_chain(walker, walker->spot.chain + 1);
    }
    if (!walker->chain)
        return;
    if (spot->position == walker->spot.position + 1)
        ql_state_derive(&walker->state, QL_USE_NEXT, &walker->state);
    else if (spot->position != walker->spot.position)
        walker->is_over |=
            !ql_keys_after(ql_walker_keys(walker, spot->chain), spot->position, &walker->state);
    ql_gaps_prove(&walker->gaps, spot->position, spot->position);
    walker->spot = *spot;
}

/* How much text the ledger allows between the chain that has just ended and what follows. */
static guint64 gap_after(QlWalker *walker)
{
    guint next = walker->spot.chain + 1;
    if (next == walker->run->chains->len)
        return walker->audit_case->is_delegated ? 0 : QL_UNLIMITED;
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
        if (next == walker->run->chains->len && walker->end == QL_END_PROVEN)
            walker->trailing = text.length;
        ql_walker_move(walker, &(QlSpot){next, .time = next < walker->run->chains->len
                                                           ? ql_run_chain(walker->run, next)->opened
                                                           : 0});
    }
    if (walker->chain && walker->style != QL_WALK_STRICT)
        ql_walker_report(
            walker,
            (QlDraftFinding){QL_KIND_CHANGED, .line = walker->line, .after = walker->spot.time},
            "the damage is too great to follow, so nothing from here on is verified");
}

static void report_pending(QlWalker *walker)
{
    const QlMark *end = ql_run_end(walker->run);
    if (!end || end->kind != QL_MARK_HEAD)
        return;
    g_autoptr(GBytes) pending = ql_source_pending(walker->audit_case, end);
    if (!pending)
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_HEAD},
                         "the pending bytes in the evidence are not those that the head declares");
    else if (end->pending > 0 && ql_reader_file_end(walker->reader) < end->end)
        ql_walker_report(
            walker, (QlDraftFinding){QL_KIND_PENDING},
            "the evidence supplied %s that the file did not have yet",
            ql_counted(MIN(end->pending, end->end - ql_reader_file_end(walker->reader)),
                       "sealed byte", "sealed bytes")
                .text);
}

static void report_later(QlWalker *walker)
{
    const QlFile *file = walker->file;
    if (!file || !file->is_loose || ql_file_is_packed(file) || walker->audit_case->is_delegated ||
        walker->chain || file->listed->size <= ql_reader_offset(walker->reader))
        return;
    ql_walker_report(walker, (QlDraftFinding){QL_KIND_LATER, .line = walker->line},
                     "the text from here on lies past the snapshot, and was not read");
    if (walker->style == QL_WALK_FULL)
        ql_period_report_later(walker->audit_case, walker->run->log, file);
}

/* A declared loss in the same chain may explain it. But that finding may have been accepted before
 * these bytes were declared, so they get one of their own. */
static void blame_tail(QlWalker *walker, const QlMark *end, const QlHash *declared)
{
    QlId checksum = end->chain;
    ql_checksum_add(&checksum, ql_span(declared, sizeof *declared));
    QlIdText identity = ql_id_text(&checksum);
    const char *role = end->cut == QL_NONE ? "pending" : "carried";
    if (walker->outcome.faults == walker->faults_before)
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_HEAD},
                         "the bytes that chain %s declares as %s are not its last",
                         ql_id_text(&end->chain).text, role);
    else if (!walker->outcome.is_tampered)
        ql_walker_report(
            walker,
            (QlDraftFinding){end->cut == QL_NONE ? QL_KIND_POWER_LOSS : QL_KIND_COPYTRUNCATE,
                             .after = walker->spot.time, .identity = identity.text},
            "the bytes that chain %s declares as %s cannot be verified beside this loss",
            ql_id_text(&end->chain).text, role);
}

/* Pending and carried bytes excuse text in other places, so they must be the end of what was
 * proven. */
static void check_tail(QlWalker *walker)
{
    const QlMark *end = ql_run_end(walker->run);
    guint64 size = end ? MAX(end->pending, (guint64)MAX(end->cut, 0)) : 0;
    if (size == 0 || walker->style != QL_WALK_FULL)
        return;
    QlHash declared = end->carried;
    g_autoptr(GBytes) pending =
        end->kind == QL_MARK_HEAD ? ql_source_pending(walker->audit_case, end) : NULL;
    if (pending)
        ql_sha256(ql_span_of_bytes(pending).data, size, &declared);
    QlReader *reader = ql_source_open_run(walker->audit_case, walker->file, walker->run);
    guint64 chain_end = ql_reader_offset(walker->reader) - walker->trailing;
    ql_reader_seek(reader, chain_end - MIN(size, chain_end));
    QlSpan tail = ql_reader_peek(reader, size);
    QlHash actual;
    ql_sha256(tail.data, tail.length, &actual);
    if (!ql_pending_is_allowed(tail) || memcmp(&actual, &declared, sizeof actual) != 0)
        blame_tail(walker, end, &declared);
    ql_source_close(walker->audit_case, walker->file, reader);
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
    ql_echo_finish(&walker);
    ql_decipher_finish(&walker);
    report_pending(&walker);
    report_later(&walker);
    check_tail(&walker);
    walker.outcome.lines = walker.line - 1;
    if (style != QL_WALK_FULL && walker.outcome.faults > 0)
        ql_credit_spend(&audit_case->credit, TRIAL_COST + ql_reader_offset(walker.reader));
    ql_source_close(audit_case, file, walker.reader);
    g_clear_pointer(&walker.keys, ql_keys_free);
    g_clear_pointer(&walker.far_keys, ql_keys_free);
    g_clear_pointer(&walker.index, g_array_unref);
    ql_secret_wipe(&walker.state, sizeof walker.state);
    return walker.outcome;
}
