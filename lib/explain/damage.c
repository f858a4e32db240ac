#include "explain/damage.h"

#include "explain/expected.h"
#include "explain/resync.h"
#include "prove/interval.h"

/* Two intervals and more, so that it holds a later interval's start even when the next is damaged.
 */
#define WINDOW ((size_t)2 << 20)
#define MOST_LINES ((guint)1 << 18)

typedef struct {
    QlWalker *walker;
    QlResync goal;
    gint64 before;
    QlMismatch mismatch; /* the one that is growing */
    guint64 ordinal;     /* of the last entry that verified */
    guint64 unverified;  /* entries of this chain that no mismatch has yet been given */
    bool has_reported;
} Damage;

static bool is_inline(const Damage *damage)
{
    return damage->walker->at->chain->layout == QL_LAYOUT_INLINE;
}

static bool goal_is_in_chain(const Damage *damage)
{
    return damage->goal.spot.chain == damage->walker->at->spot.chain;
}

/* The first proven position after the damage, or 0 if the chain has no known end. */
static guint64 last_position(const Damage *damage)
{
    if (goal_is_in_chain(damage))
        return damage->goal.spot.position + (is_inline(damage) && !damage->goal.is_past);
    return ql_pass_has_end(damage->walker->pass) ? damage->walker->at->chain->end.pos : 0;
}

static guint64 entries_at_end(const Damage *damage)
{
    if (goal_is_in_chain(damage))
        return damage->goal.spot.entries;
    return ql_pass_has_end(damage->walker->pass) ? damage->walker->at->chain->end.entries : 0;
}

static void start_mismatch(Damage *damage, guint64 from)
{
    damage->mismatch =
        (QlMismatch){ql_walker_start_passing(damage->walker), .from = from,
                     .after = damage->walker->at->spot.time, .before = damage->before};
}

/* Reports the mismatch that ends before this ordinal and position, unless there is nothing in it.
 */
static void end_mismatch(Damage *damage, guint64 ordinal, guint64 position)
{
    QlMismatch *mismatch = &damage->mismatch;
    guint64 absent = ordinal - MIN(ordinal, damage->ordinal + 1);
    mismatch->to = position;
    mismatch->checksum = damage->walker->at->skipped_checksum;
    mismatch->lacks_positions |= absent > 0;
    if (!mismatch->lacks_positions && mismatch->text.length == 0)
        return;
    guint64 entries = MIN(absent, damage->unverified);
    damage->unverified -= entries;
    mismatch->entries += entries;
    ql_classify_mismatch(damage->walker, mismatch);
    damage->has_reported = true;
}

static GArray *split(QlSpan text)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(QlSpan));
    while (text.length > 0 && lines->len < MOST_LINES) {
        QlSpan line = ql_first_line(text);
        g_array_append_val(lines, line);
        text = ql_span_from(text, line.length);
    }
    return lines;
}

static void count_unverified(Damage *damage, guint64 verified)
{
    guint64 entries = entries_at_end(damage);
    damage->unverified = entries - MIN(entries, damage->walker->at->spot.entries + verified);
}

/* Consumes `text` up to its last line that verifies. Returns how much that is. */
static size_t keep_good_lines(Damage *damage, QlSpan text, guint64 to, bool is_bounded)
{
    QlWalker *walker = damage->walker;
    g_autoptr(GArray) lines =
        split(walker->at->chain->mode == QL_MODE_TAGS ? text : ql_span(text.data, 0));
    g_autoptr(GArray) expected = ql_expect(
        walker, to ? to
                   : MIN(walker->at->spot.position + 2 * (guint64)lines->len + WINDOW / 1024,
                         QL_CHAIN_MAX_POSITIONS));
    g_autofree guint *matches = ql_align(walker->at->chain, lines, expected);
    guint64 verified = 0;
    for (guint i = 0; i < lines->len; i++)
        verified += matches[i] != QL_UNMATCHED;
    count_unverified(damage, verified);
    if (!is_bounded)
        damage->unverified = QL_CHAIN_MAX_POSITIONS;
    size_t kept = 0;
    size_t at = 0;
    for (guint i = 0; i < lines->len; at += g_array_index(lines, QlSpan, i++).length) {
        if (matches[i] == QL_UNMATCHED)
            continue;
        const QlExpected *entry = &g_array_index(expected, QlExpected, matches[i]);
        ql_walker_pass(walker, &damage->mismatch.text, at - kept);
        if (walker->is_over)
            break;
        end_mismatch(damage, entry->ordinal, entry->position);
        QlSpan line = ql_pass_peek(walker->pass, g_array_index(lines, QlSpan, i).length);
        guint64 further = ql_line_positions(walker->at->chain, line) - 1;
        walker->is_over =
            !ql_pass_prove_line(walker->pass, line.length, entry->position, entry->place);
        if (walker->is_over)
            break;
        kept = at + line.length;
        damage->ordinal = entry->ordinal + (is_inline(damage) ? further : 0);
        start_mismatch(damage, entry->position + further);
    }
    return kept;
}

/* Looks for the goal in the next stretch of text, which it returns: up to the goal if that is
 * there, and otherwise up to where the search must go on. The end of the file is the run's end. */
static QlSpan look_ahead(Damage *damage, size_t expected, bool *is_found)
{
    QlWalker *walker = damage->walker;
    QlSpan text = ql_pass_peek(walker->pass, expected + WINDOW);
    bool is_last = text.length < expected + WINDOW;
    const uint8_t *line_end = is_last ? NULL : memrchr(text.data, '\n', text.length);
    if (line_end)
        text.length = (size_t)(line_end - text.data) + 1;
    *is_found = ql_resync(walker, text, expected, &damage->goal);
    if (!*is_found)
        damage->goal = (QlResync){{ql_walker_chain_count(walker)}, text.length};
    *is_found |= is_last || walker->is_over;
    return ql_span(text.data, damage->goal.distance);
}

static void add_later_chains(Damage *damage)
{
    const QlWalker *walker = damage->walker;
    QlMismatch *mismatch = &damage->mismatch;
    mismatch->beyond = damage->goal.spot;
    mismatch->entries = mismatch->beyond.entries;
    mismatch->lacks_positions = mismatch->beyond.position > 0;
    for (guint i = walker->at->spot.chain + 1; i < mismatch->beyond.chain; i++) {
        const QlListedChain *chain = ql_walker_chain(walker, i);
        mismatch->entries += chain->end.entries;
        mismatch->lacks_positions |= chain->end.bytes > 0;
    }
    mismatch->reaches_end = mismatch->beyond.chain == ql_walker_chain_count(walker);
}

static void end_last_mismatch(Damage *damage, const QlPassed *whole)
{
    guint64 to = last_position(damage);
    if (!goal_is_in_chain(damage))
        add_later_chains(damage);
    if (!damage->mismatch.before)
        damage->mismatch.before = damage->goal.time;
    end_mismatch(damage, is_inline(damage) ? to : entries_at_end(damage) + 1, to);
    if (damage->has_reported || to == 0)
        return;
    /* Each line has its short tag, and yet the interval failed. */
    QlMismatch all = {*whole,
                      .from = damage->walker->at->spot.position,
                      .to = to,
                      .after = damage->walker->at->spot.time,
                      .before = damage->before,
                      .lacks_positions = true};
    all.text.lines = damage->walker->at->line - whole->line;
    all.text.length = ql_walker_offset(damage->walker) - whole->offset;
    ql_classify_mismatch(damage->walker, &all);
}

static void pass_to_goal(Damage *damage, size_t rest, bool is_found)
{
    QlWalker *walker = damage->walker;
    ql_walker_pass(walker, &damage->mismatch.text, rest);
    while (!is_found && !walker->is_over && !ql_work_has_failed(walker->walk.work))
        ql_walker_pass(walker, &damage->mismatch.text, look_ahead(damage, 0, &is_found).length);
}

/* Inline, a long line can lie between the spot and the next checkpoint. */
static size_t expected_length(QlWalker *walker, const QlMark *mark)
{
    if (mark)
        return mark->length;
    QlSpan line = ql_first_line(ql_pass_peek(walker->pass, QL_PENDING_MAX));
    return ql_ends_line(line) ? 0 : ql_first_line(ql_pass_peek(walker->pass, QL_STORED_MAX)).length;
}

static void move_to(QlWalker *walker, const QlResync *goal)
{
    ql_walker_move_to_chain(walker, goal->spot.chain);
    if (goal->spot.position > 0)
        walker->is_over |= !ql_pass_jump(walker->pass, &goal->mark, goal->is_past, goal->spot.tags);
}

void ql_walk_damage(QlWalker *walker, const QlMark *mark)
{
    Damage damage = {walker, .before = mark ? mark->time : 0};
    damage.ordinal = is_inline(&damage) ? walker->at->spot.position : walker->at->spot.entries;
    start_mismatch(&damage, walker->at->spot.position);
    QlPassed whole = damage.mismatch.text;
    guint64 verified = walker->at->entries;
    bool is_found;
    QlSpan text = look_ahead(&damage, expected_length(walker, mark), &is_found);
    if (!mark || !goal_is_in_chain(&damage) || damage.goal.spot.position > mark->pos)
        damage.mismatch.before = damage.before =
            goal_is_in_chain(&damage) || !ql_pass_has_end(walker->pass)
                ? damage.goal.time
                : walker->at->chain->end.time;
    if (walker->walk.on_damage)
        walker->walk.on_damage(walker->walk.data, walker->at, damage.before);
    guint64 to = last_position(&damage);
    pass_to_goal(&damage, text.length - keep_good_lines(&damage, text, to, is_found && to > 0),
                 is_found);
    if (!is_found)
        count_unverified(&damage, walker->at->entries - verified);
    end_last_mismatch(&damage, &whole);
    if (!walker->is_over)
        move_to(walker, &damage.goal);
}
