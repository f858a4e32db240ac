#include "explain/detached.h"

#include "explain/damage.h"
#include "prove/interval.h"
#include "prove/tag-file.h"

typedef struct {
    QlWalker *walker;
    bool has_loose;     /* the tags after the spot have lost their mark */
    guint64 loose_tags; /* their offset */
    bool has_moved;
} Walk;

static QlSpan peek_line(QlPass *pass)
{
    QlSpan line = ql_first_line(ql_pass_peek(pass, QL_PENDING_MAX));
    return ql_ends_line(line) ? line : ql_first_line(ql_pass_peek(pass, QL_ENTRY_MAX));
}

/* Entries with no mark can still be proven one by one. Returns the bytes that they take. */
static guint64 prove_loose(Walk *walk, guint64 most_bytes, guint64 *entries)
{
    QlWalker *walker = walk->walker;
    guint64 bytes = 0;
    guint64 position = walker->at->spot.position + 1;
    for (*entries = 0; walk->has_loose; ++*entries) {
        QlSpan line = peek_line(walker->pass);
        if (bytes + line.length > most_bytes ||
            !ql_pass_prove_line(walker->pass, line.length, position,
                                (QlTagPlace){walk->loose_tags, (guint32)*entries}))
            break;
        position += ql_line_positions(walker->at->chain, line);
        bytes += line.length;
    }
    walk->has_loose = false;
    return bytes;
}

/* After a power loss the file may lack some of the chain's first `bytes`, and what follows has
 * moved up. */
static guint64 room_before(QlWalker *walker, guint64 bytes)
{
    if (!ql_walker_is_doubtful(walker))
        return QL_UNLIMITED;
    const QlMark *end = &walker->at->chain->end;
    guint after = walker->at->spot.chain + 1;
    guint64 limit = after < ql_walker_chain_count(walker) ? ql_walker_chain(walker, after)->offset
                                                          : QL_UNLIMITED;
    if (ql_pass_has_end(walker->pass))
        limit = end->end - MIN(end->end, end->bytes - MIN(end->bytes, bytes));
    return limit - MIN(limit, ql_walker_offset(walker));
}

/* The marks between the spot and this one's interval are lost. */
static void cross_lost_marks(Walk *walk, const QlTagged *tagged)
{
    QlWalker *walker = walk->walker;
    const QlMark *mark = &tagged->mark;
    guint64 start = mark->bytes - mark->length;
    guint64 bytes = start - MIN(start, walker->at->spot.bytes);
    guint64 entries = mark->entries - mark->lines;
    entries -= MIN(entries, walker->at->spot.entries);
    guint64 proven;
    bytes -= prove_loose(walk, bytes, &proven);
    QlPassed text = ql_walker_start_passing(walker);
    ql_walker_pass(walker, &text, MIN(bytes, room_before(walker, start)));
    ql_classify_tags(walker, &text, entries - MIN(entries, proven), mark->since);
    walker->is_over |= !ql_pass_jump(walker->pass, mark, false, tagged->offset);
}

static void report_tags_alone(QlWalker *walker, guint64 to)
{
    if (!walker->are_tags_reported)
        ql_classify_tags(walker, NULL, 0, to);
}

static bool prove(Walk *walk, const QlTagged *tagged)
{
    bool are_tags_right;
    if (!ql_pass_prove_interval(walk->walker->pass, &tagged->mark, tagged->tags, &are_tags_right))
        return false;
    if (!are_tags_right || walk->has_loose)
        report_tags_alone(walk->walker, tagged->mark.pos);
    walk->has_loose = false;
    return true;
}

static bool is_usable(QlWalker *walker, const QlTagged *tagged)
{
    if (!tagged->has_mark || tagged->mark.since < walker->at->spot.position)
        return false;
    return tagged->is_last ? ql_pass_has_end(walker->pass)
                           : ql_walker_is_authentic(walker, walker->at->spot.chain, &tagged->mark);
}

/* What no later mark will show up is reported at once. */
static void take_unusable(Walk *walk, const QlTagged *tagged)
{
    QlWalker *walker = walk->walker;
    if (!walk->has_loose)
        walk->loose_tags = tagged->offset;
    walk->has_loose = true;
    if (tagged->is_last ? ql_pass_has_end(walker->pass) : !walker->at->chain->has_end)
        report_tags_alone(walker, QL_CHAIN_MAX_POSITIONS);
}

static void take_interval(Walk *walk, const QlTagged *tagged)
{
    QlWalker *walker = walk->walker;
    if (tagged->has_mark && prove(walk, tagged))
        return;
    if (!is_usable(walker, tagged)) {
        take_unusable(walk, tagged);
        return;
    }
    if (tagged->mark.since > walker->at->spot.position) {
        cross_lost_marks(walk, tagged);
        if (walker->is_over || prove(walk, tagged))
            return;
    }
    if (walk->has_loose)
        report_tags_alone(walker, tagged->mark.pos);
    walker->tags = tagged->offset;
    ql_walk_damage(walker, &tagged->mark);
    walk->has_moved = true;
}

bool ql_walk_detached(QlWalker *walker)
{
    Walk walk = {walker};
    g_autoptr(QlTagFile) tag_file =
        ql_tag_file_new(walker->walk.work, walker->at->chain, walker->at->spot.tags);
    if (!ql_tag_file_starts_well(tag_file))
        report_tags_alone(walker, 1);
    for (QlTagged tagged;
         !walk.has_moved && ql_walker_goes_on(walker) && ql_tag_file_next(tag_file, &tagged);)
        take_interval(&walk, &tagged);
    if (walk.has_moved || !ql_walker_goes_on(walker))
        return false;
    guint64 entries;
    prove_loose(&walk, QL_UNLIMITED, &entries);
    if (!ql_tag_file_ends_well(tag_file) && ql_pass_has_end(walker->pass))
        report_tags_alone(walker, QL_CHAIN_MAX_POSITIONS);
    return true;
}
