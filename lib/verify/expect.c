/* Lists what a damaged stretch of a chain should hold. Of a long one, only the start and the end.
 */
#include "verify/echo.h"
#include "verify/signed.h"
#include "verify/walker.h"

#define MOST_AT_EACH_END QL_INTERVAL_MAX_LINES
#define POSITION_COST 16

/* The state from which the tags after `since` are made, if they can be trusted. */
static bool find_state(QlWalker *walker, guint64 since, const QlLeg *leg, QlBlock *state)
{
    if (!leg || !walker->chain->scheme.signature)
        return ql_keys_after(ql_walker_keys(walker, walker->spot.chain), since, state);
    *state = leg->mark.proof.salt;
    return ql_signed_are_tags_committed(&leg->mark, leg->tags);
}

/* `leg` is the tag file's interval that starts at `since`. Inline, the ordinals are positions. */
static void add(QlWalker *walker, GArray *expected, guint64 since, guint64 count, const QlLeg *leg)
{
    QlExpected each = {0};
    bool is_detached = leg && walker->chain->layout == QL_LAYOUT_DETACHED;
    guint64 ordinal = is_detached ? leg->mark.entries - leg->mark.lines : since;
    size_t size = ql_tag_record_size(walker->chain->scheme);
    if (!ql_credit_spend(&walker->audit_case->credit, count * POSITION_COST) ||
        !find_state(walker, since, leg, &each.state))
        return;
    for (guint64 i = 0; i < count; i++) {
        each.position = (guint32)(since + i + 1);
        each.ordinal = (guint32)(ordinal + i + 1);
        if (leg)
            memcpy(each.tag, leg->tags.data + i * size + 1, size - 1);
        g_array_append_val(expected, each);
        ql_state_derive(&each.state, QL_USE_NEXT, &each.state);
    }
}

static void add_inline(QlWalker *walker, GArray *expected, guint64 to)
{
    guint64 since = walker->spot.position;
    guint64 count = to - MIN(to, since + 1);
    guint64 first = MIN(count, MOST_AT_EACH_END);
    guint64 last = MIN(count - first, MOST_AT_EACH_END);
    add(walker, expected, since, first, NULL);
    if (last > 0)
        add(walker, expected, to - 1 - last, last, NULL);
}

static void add_from_tag_file(QlWalker *walker, GArray *expected, guint64 offset, guint64 to)
{
    g_autoptr(QlTrail) trail = ql_trail_new(walker->audit_case, walker->chain, offset);
    guint64 reached = walker->spot.position;
    for (QlLeg leg; reached + 1 < to && ql_trail_next(trail, &leg);) {
        const QlMark *mark = &leg.mark;
        if (!ql_credit_spend(&walker->audit_case->credit, leg.tags.length + QL_MARK_MAX))
            return;
        if (!leg.has_mark || mark->since < reached || mark->pos > to ||
            !ql_walker_is_authentic(walker, walker->spot.chain, mark))
            continue;
        reached = mark->pos;
        if (expected->len < MOST_AT_EACH_END || reached + 1 >= to)
            add(walker, expected, mark->since,
                MIN(mark->lines, leg.tags.length / ql_tag_record_size(walker->chain->scheme)),
                &leg);
    }
}

GArray *ql_expect(QlWalker *walker, guint64 to)
{
    GArray *expected = g_array_new(FALSE, FALSE, sizeof(QlExpected));
    if (walker->chain->mode == QL_MODE_AGGREGATE)
        return expected;
    if (walker->chain->layout == QL_LAYOUT_DETACHED)
        add_from_tag_file(walker, expected, walker->spot.tags, to);
    else if (walker->chain->scheme.signature)
        add_from_tag_file(walker, expected, ql_echo_catch_up(walker), to);
    else
        add_inline(walker, expected, to);
    return expected;
}
