#include "explain/expected.h"

#include "prove/signed.h"
#include "prove/tag-file.h"

#define MOST_AT_EACH_END QL_INTERVAL_MAX_LINES
#define POSITION_COST 16

/* The state from which the tags after `since` are made, if they can be trusted. */
static bool find_state(QlWalker *walker, guint64 since, const QlTagged *tagged, QlBlock *state)
{
    if (!tagged || !walker->at->chain->scheme.signature)
        return ql_chain_keys_after(ql_pass_keys(walker->pass, walker->at->spot.chain), since,
                                   state);
    *state = tagged->mark.proof.salt;
    return ql_signed_are_tags_committed(&tagged->mark, tagged->tags);
}

/* `tagged` is the tag file's interval that starts at `since`. Inline, the ordinals are positions.
 */
static void add(QlWalker *walker, GArray *expected, guint64 since, guint64 count,
                const QlTagged *tagged)
{
    QlExpected each = {0};
    bool is_detached = tagged && walker->at->chain->layout == QL_LAYOUT_DETACHED;
    guint64 ordinal = is_detached ? tagged->mark.entries - tagged->mark.lines : since;
    size_t size = ql_tag_record_size(walker->at->chain->scheme);
    if (!ql_walker_spend(walker, count * POSITION_COST) ||
        !find_state(walker, since, tagged, &each.state))
        return;
    for (guint64 i = 0; i < count; i++) {
        each.position = (guint32)(since + i + 1);
        each.ordinal = (guint32)(ordinal + i + 1);
        if (tagged) {
            memcpy(each.tag, tagged->tags.data + i * size + 1, size - 1);
            each.place = (QlTagPlace){tagged->offset, (guint32)i};
        }
        g_array_append_val(expected, each);
        ql_state_derive(&each.state, QL_USE_NEXT, &each.state);
    }
}

static void add_inline(QlWalker *walker, GArray *expected, guint64 to)
{
    guint64 since = walker->at->spot.position;
    guint64 count = to - MIN(to, since + 1);
    guint64 first = MIN(count, MOST_AT_EACH_END);
    guint64 last = MIN(count - first, MOST_AT_EACH_END);
    add(walker, expected, since, first, NULL);
    if (last > 0)
        add(walker, expected, to - 1 - last, last, NULL);
}

static void add_from_tag_file(QlWalker *walker, GArray *expected, guint64 offset, guint64 to)
{
    g_autoptr(QlTagFile) tag_file = ql_tag_file_new(walker->walk.work, walker->at->chain, offset);
    guint64 reached = walker->at->spot.position;
    for (QlTagged tagged; reached + 1 < to && ql_tag_file_next(tag_file, &tagged);) {
        const QlMark *mark = &tagged.mark;
        if (!ql_walker_spend(walker, tagged.tags.length + QL_MARK_MAX))
            return;
        if (!tagged.has_mark || mark->since < reached || mark->pos > to ||
            !ql_walker_is_authentic(walker, walker->at->spot.chain, mark))
            continue;
        reached = mark->pos;
        if (expected->len < MOST_AT_EACH_END || reached + 1 >= to)
            add(walker, expected, mark->since,
                MIN(mark->lines,
                    tagged.tags.length / ql_tag_record_size(walker->at->chain->scheme)),
                &tagged);
    }
}

GArray *ql_expect(QlWalker *walker, guint64 to)
{
    GArray *expected = g_array_new(FALSE, FALSE, sizeof(QlExpected));
    if (walker->at->chain->mode == QL_MODE_AGGREGATE)
        return expected;
    if (walker->at->chain->layout == QL_LAYOUT_DETACHED)
        add_from_tag_file(walker, expected, walker->tags, to);
    else if (walker->at->chain->scheme.signature)
        add_from_tag_file(walker, expected, ql_pass_inline_tags(walker->pass), to);
    else
        add_inline(walker, expected, to);
    return expected;
}
