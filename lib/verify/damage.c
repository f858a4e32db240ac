/* Works through a damaged stretch: finds its end, keeps the lines that still verify, and reports
 * the rest. */
#include "verify/interval.h"
#include "verify/period.h"

/* Two intervals and more, so that it holds a later landmark even when the next is damaged. */
#define WINDOW ((size_t)2 << 20)
#define MOST_LINES ((guint)1 << 18)

typedef struct {
    QlWalker *walker;
    QlResync goal;
    gint64 before;
    QlBreach breach;    /* the one that is growing */
    guint64 ordinal;    /* of the last entry that verified */
    guint64 unverified; /* entries of this chain that no breach has yet been given */
    bool has_reported;
} Damage;

static bool is_inline(const Damage *damage)
{
    return damage->walker->chain->layout == QL_LAYOUT_INLINE;
}

static bool goal_is_in_chain(const Damage *damage)
{
    return damage->goal.spot.chain == damage->walker->spot.chain;
}

/* The first proven position after the damage, or 0 if the chain has no known end. */
static guint64 last_position(const Damage *damage)
{
    if (goal_is_in_chain(damage))
        return damage->goal.spot.position + (is_inline(damage) && damage->goal.control == 0);
    return ql_walker_has_end(damage->walker) ? damage->walker->chain->end.pos : 0;
}

static guint64 entries_at_end(const Damage *damage)
{
    if (goal_is_in_chain(damage))
        return damage->goal.spot.entries;
    return ql_walker_has_end(damage->walker) ? damage->walker->chain->end.entries : 0;
}

static void start_breach(Damage *damage, guint64 from)
{
    damage->breach = (QlBreach){ql_walker_start_passing(damage->walker), from,
                                .after = damage->walker->spot.time, .before = damage->before};
}

/* Reports the breach that ends before this ordinal and position, unless there is nothing in it. */
static void end_breach(Damage *damage, guint64 ordinal, guint64 position)
{
    QlBreach *breach = &damage->breach;
    guint64 absent = ordinal - MIN(ordinal, damage->ordinal + 1);
    breach->to = position;
    breach->lacks_positions |= absent > 0;
    if (!breach->lacks_positions && breach->text.length == 0)
        return;
    guint64 entries = MIN(absent, damage->unverified);
    damage->unverified -= entries;
    breach->entries += entries;
    ql_blame_breach(damage->walker, breach);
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
    damage->unverified = entries - MIN(entries, damage->walker->spot.entries + verified);
}

/* Consumes `text` up to its last line that verifies. Returns how much that is. */
static size_t keep_good_lines(Damage *damage, QlSpan text, guint64 to, bool is_bounded)
{
    QlWalker *walker = damage->walker;
    g_autoptr(GArray) lines =
        split(walker->chain->mode == QL_MODE_TAGS ? text : ql_span(text.data, 0));
    g_autoptr(GArray) expected =
        ql_expect(walker, to ? to
                             : MIN(walker->spot.position + 2 * (guint64)lines->len + WINDOW / 1024,
                                   QL_CHAIN_MAX_POSITIONS));
    g_autofree guint *matches = ql_align(walker->chain, lines, expected);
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
        ql_walker_pass(walker, &damage->breach.text, at - kept);
        if (walker->is_over)
            break;
        end_breach(damage, entry->ordinal, entry->position);
        QlSpan line = ql_reader_peek(walker->reader, g_array_index(lines, QlSpan, i).length);
        guint64 further = ql_line_positions(walker->chain, line) - 1;
        ql_walker_accept(walker, line, entry->position);
        kept = at + line.length;
        damage->ordinal = entry->ordinal + (is_inline(damage) ? further : 0);
        start_breach(damage, entry->position + further);
    }
    return kept;
}

/* Looks for the goal in the next stretch of text, which it returns: up to the goal if that is
 * there, and otherwise up to where the search must go on. The end of the file is the run's end. */
static QlSpan look_ahead(Damage *damage, size_t expected, bool *is_found)
{
    QlWalker *walker = damage->walker;
    QlSpan text = ql_reader_peek(walker->reader, expected + WINDOW);
    bool is_last = text.length < expected + WINDOW;
    const uint8_t *line_end = is_last ? NULL : memrchr(text.data, '\n', text.length);
    if (line_end)
        text.length = (size_t)(line_end - text.data) + 1;
    *is_found = ql_resync(walker, text, expected, &damage->goal);
    if (!*is_found)
        damage->goal = (QlResync){{walker->run->chains->len}, text.length};
    *is_found |= is_last || walker->is_over;
    return ql_span(text.data, damage->goal.distance);
}

static void add_later_chains(Damage *damage)
{
    const QlWalker *walker = damage->walker;
    QlBreach *breach = &damage->breach;
    breach->beyond = damage->goal.spot;
    breach->entries = breach->beyond.entries;
    breach->lacks_positions = breach->beyond.position > 0;
    for (guint i = walker->spot.chain + 1; i < breach->beyond.chain; i++) {
        const QlListedChain *chain = ql_run_chain(walker->run, i);
        breach->entries += chain->end.entries;
        breach->lacks_positions |= chain->end.bytes > 0;
    }
    breach->reaches_end = breach->beyond.chain == walker->run->chains->len;
}

static void end_last_breach(Damage *damage, const QlPassed *whole)
{
    guint64 to = last_position(damage);
    if (!goal_is_in_chain(damage))
        add_later_chains(damage);
    if (!damage->breach.before)
        damage->breach.before = damage->goal.time;
    end_breach(damage, is_inline(damage) ? to : entries_at_end(damage) + 1, to);
    if (damage->has_reported || to == 0)
        return;
    /* Each line has its short tag, and yet the interval failed. */
    QlBreach all = {*whole,
                    damage->walker->spot.position,
                    to,
                    .after = damage->walker->spot.time,
                    .before = damage->before,
                    .lacks_positions = true};
    all.text.lines = damage->walker->line - whole->line;
    all.text.length = ql_reader_offset(damage->walker->reader) - whole->offset;
    ql_blame_breach(damage->walker, &all);
}

static void pass_to_goal(Damage *damage, size_t rest, bool is_found)
{
    QlWalker *walker = damage->walker;
    ql_walker_pass(walker, &damage->breach.text, rest);
    while (!is_found && !walker->is_over && !walker->audit_case->is_stopped)
        ql_walker_pass(walker, &damage->breach.text, look_ahead(damage, 0, &is_found).length);
}

/* Inline, a long line can lie between the spot and the next checkpoint. */
static size_t expected_length(QlWalker *walker, const QlMark *mark)
{
    if (mark)
        return mark->length;
    QlSpan line = ql_first_line(ql_reader_peek(walker->reader, QL_PENDING_MAX));
    return ql_ends_line(line) ? 0
                              : ql_first_line(ql_reader_peek(walker->reader, QL_STORED_MAX)).length;
}

void ql_walk_damage(QlWalker *walker, const QlMark *mark)
{
    if (walker->style == QL_WALK_STRICT) {
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_CHANGED}, "damage");
        return;
    }
    Damage damage = {walker, .before = mark ? mark->time : 0};
    damage.ordinal = is_inline(&damage) ? walker->spot.position : walker->spot.entries;
    start_breach(&damage, walker->spot.position);
    QlPassed whole = damage.breach.text;
    guint64 verified = walker->outcome.entries;
    bool is_found;
    QlSpan text = look_ahead(&damage, expected_length(walker, mark), &is_found);
    if (!mark || !goal_is_in_chain(&damage) || damage.goal.spot.position > mark->pos)
        damage.breach.before = damage.before =
            goal_is_in_chain(&damage) || !ql_walker_has_end(walker) ? damage.goal.time
                                                                    : walker->chain->end.time;
    ql_period_enter_damage(walker, damage.before);
    guint64 to = last_position(&damage);
    pass_to_goal(&damage, text.length - keep_good_lines(&damage, text, to, is_found && to > 0),
                 is_found);
    if (!is_found)
        count_unverified(&damage, walker->outcome.entries - verified);
    end_last_breach(&damage, &whole);
    if (walker->is_over)
        return;
    ql_walker_step_over(walker, ql_reader_peek(walker->reader, damage.goal.control));
    ql_walker_move(walker, &damage.goal.spot);
}
