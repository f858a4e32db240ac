/* Walks a chain whose marks and tags are in the evidence. */
#include "verify/interval.h"
#include "verify/sprint.h"

typedef struct {
    QlWalker *walker;
    GBytes *loose; /* the tags after the spot, whose mark is lost */
    bool has_moved;
} Walk;

static QlSpan peek_line(QlReader *reader)
{
    QlSpan line = ql_first_line(ql_reader_peek(reader, QL_PENDING_MAX));
    return ql_ends_line(line) ? line : ql_first_line(ql_reader_peek(reader, QL_ENTRY_MAX));
}

/* Entries with no mark can still be proven one by one, but not in a signed chain, whose tags anyone
 * can make. Returns the bytes that they take. */
static guint64 prove_loose(Walk *walk, guint64 most_bytes, guint64 *entries)
{
    QlWalker *walker = walk->walker;
    QlSpan tags = ql_span_of_bytes(walker->chain->scheme.signature ? NULL : walk->loose);
    QlBlock state = walker->state;
    guint64 bytes = 0;
    guint64 position = walker->spot.position + 1;
    size_t size = ql_tag_record_size(walker->chain->scheme);
    for (*entries = 0; tags.length > 0; tags = ql_span_from(tags, size), ++*entries) {
        QlSpan line = peek_line(walker->reader);
        if (bytes + line.length > most_bytes ||
            !ql_line_check(walker->chain, line, 1, &state, tags.data + 1))
            break;
        ql_state_advance(&state, ql_line_positions(walker->chain, line));
        ql_walker_accept(walker, line, position);
        position += ql_line_positions(walker->chain, line);
        bytes += line.length;
    }
    g_clear_pointer(&walk->loose, g_bytes_unref);
    return bytes;
}

/* After a power loss the file may lack some of the bytes before `next`, and what follows has moved
 * up. */
static guint64 room_before(QlWalker *walker, const QlSpot *next)
{
    if (!ql_walker_is_doubtful(walker))
        return QL_UNLIMITED;
    const QlMark *end = &walker->chain->end;
    guint after = walker->spot.chain + 1;
    guint64 limit =
        after < walker->run->chains->len ? ql_run_chain(walker->run, after)->offset : QL_UNLIMITED;
    if (ql_walker_has_end(walker))
        limit = end->end - MIN(end->end, end->bytes - MIN(end->bytes, next->bytes));
    return limit - MIN(limit, ql_reader_offset(walker->reader));
}

/* The marks between the spot and this one's interval are lost. */
static void bridge(Walk *walk, const QlLeg *leg)
{
    QlWalker *walker = walk->walker;
    QlSpot next = ql_spot_before(walker->spot.chain, &leg->mark);
    guint64 bytes = next.bytes - MIN(next.bytes, walker->spot.bytes);
    guint64 entries = next.entries - MIN(next.entries, walker->spot.entries);
    guint64 proven;
    bytes -= prove_loose(walk, bytes, &proven);
    QlPassed text = ql_walker_start_passing(walker);
    ql_walker_pass(walker, &text, MIN(bytes, room_before(walker, &next)));
    ql_blame_tags(walker, &text, entries - MIN(entries, proven), leg->mark.since);
    next.tags = leg->offset;
    ql_walker_move(walker, &next);
}

static void blame_tags_alone(QlWalker *walker, guint64 to)
{
    if (!walker->are_tags_reported)
        ql_blame_tags(walker, NULL, 0, to);
}

static bool prove(Walk *walk, const QlLeg *leg)
{
    bool are_tags_right;
    if (!ql_walker_prove(walk->walker, &leg->mark, leg->tags, &are_tags_right))
        return false;
    if (!are_tags_right || walk->loose)
        blame_tags_alone(walk->walker, leg->mark.pos);
    g_clear_pointer(&walk->loose, g_bytes_unref);
    return true;
}

static bool is_usable(QlWalker *walker, const QlLeg *leg)
{
    if (!leg->has_mark || leg->mark.since < walker->spot.position)
        return false;
    return leg->is_last ? ql_walker_has_end(walker)
                        : ql_walker_is_authentic(walker, walker->spot.chain, &leg->mark);
}

/* What no later mark will show up is reported at once. */
static void take_unusable(Walk *walk, const QlLeg *leg)
{
    QlWalker *walker = walk->walker;
    if (!walk->loose)
        walk->loose = g_bytes_new(leg->tags.data, leg->tags.length);
    if (leg->is_last ? ql_walker_has_end(walker) : !walker->chain->has_end)
        blame_tags_alone(walker, QL_CHAIN_MAX_POSITIONS);
}

static void take_leg(Walk *walk, QlTrail *trail, const QlLeg *leg)
{
    QlWalker *walker = walk->walker;
    if (leg->has_mark && prove(walk, leg)) {
        if (!leg->is_last)
            ql_sprint(walker, trail);
        return;
    }
    if (!is_usable(walker, leg)) {
        take_unusable(walk, leg);
        return;
    }
    if (leg->mark.since > walker->spot.position) {
        bridge(walk, leg);
        if (walker->is_over || prove(walk, leg))
            return;
    }
    if (walk->loose)
        blame_tags_alone(walker, leg->mark.pos);
    walker->spot.tags = leg->offset;
    ql_walk_damage(walker, &leg->mark);
    walk->has_moved = true;
}

bool ql_walk_detached(QlWalker *walker)
{
    Walk walk = {walker};
    g_autoptr(QlTrail) trail = ql_trail_new(walker->audit_case, walker->chain, walker->spot.tags);
    if (walker->spot.position == 0)
        ql_walker_move(walker, &(QlSpot){walker->spot.chain, 1, .time = walker->spot.time});
    if (!ql_trail_starts_well(trail))
        blame_tags_alone(walker, 1);
    walker->alone_from = ql_reader_offset(walker->reader);
    for (QlLeg leg; !walk.has_moved && !walker->is_over && !walker->audit_case->is_stopped &&
                    ql_trail_next(trail, &leg);)
        take_leg(&walk, trail, &leg);
    bool has_ended = !walk.has_moved && !walker->is_over;
    guint64 entries;
    if (has_ended)
        prove_loose(&walk, QL_UNLIMITED, &entries);
    if (has_ended && !ql_trail_ends_well(trail) && ql_walker_has_end(walker))
        blame_tags_alone(walker, QL_CHAIN_MAX_POSITIONS);
    g_clear_pointer(&walk.loose, g_bytes_unref);
    return has_ended;
}
