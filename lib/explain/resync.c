#include "explain/resync.h"

#include "explain/interval-starts.h"
#include "prove/interval.h"
#include "prove/tag-file.h"

/* How far past a find the search goes on for a better one, besides the expected distance. */
#define LOOKAHEAD ((size_t)4096)
#define TRY_COST 16384

typedef struct {
    QlWalker *walker;
    QlSpan text;
    size_t expected;
    bool has_best;
    QlResync best;
} Search;

static size_t miss(const Search *search, size_t distance)
{
    return MAX(distance, search->expected) - MIN(distance, search->expected);
}

/* The earliest place in the run is best, since it gives up the least. */
static bool is_better(const Search *search, guint chain, guint64 position, size_t distance)
{
    const QlResync *best = &search->best;
    if (!search->has_best || chain != best->spot.chain)
        return !search->has_best || chain < best->spot.chain;
    if (position != best->spot.position)
        return position < best->spot.position;
    return miss(search, distance) < miss(search, best->distance);
}

static void take(Search *search, QlResync found)
{
    search->best = found;
    search->has_best = true;
}

static void take_before(Search *search, guint chain, const QlMark *mark, size_t distance)
{
    take(search, (QlResync){{chain, mark->since, mark->entries - mark->lines},
                            distance,
                            .time = mark->began,
                            .mark = *mark});
}

static void try_start(Search *search, const QlIntervalStart *start, size_t distance)
{
    QlWalker *walker = search->walker;
    const QlListedChain *chain = ql_walker_chain(walker, start->chain);
    guint64 position =
        start->position == 1 && start->chain != walker->at->spot.chain ? 0 : start->position;
    if (!is_better(search, start->chain, position, distance))
        return;
    if (search->has_best && search->best.spot.chain == start->chain &&
        search->best.spot.position == position) {
        search->best.distance = distance;
    } else if (position == 0) {
        take(search,
             (QlResync){{start->chain, .time = chain->opened}, distance, .time = chain->opened});
    } else if (ql_walker_spend(walker, TRY_COST)) {
        g_autoptr(QlTagFile) tag_file = ql_tag_file_new(walker->walk.work, chain, start->tags);
        QlTagged tagged;
        if (!ql_tag_file_next(tag_file, &tagged) || !ql_walker_spend(walker, tagged.tags.length) ||
            !tagged.has_mark || tagged.mark.since != position ||
            !ql_walker_is_authentic(walker, start->chain, &tagged.mark))
            return;
        take_before(search, start->chain, &tagged.mark, distance);
        search->best.spot.tags = start->tags;
    }
}

static bool find_chain(const QlWalker *walker, const QlId *id, guint *index)
{
    for (*index = walker->at->spot.chain; *index < ql_walker_chain_count(walker); ++*index)
        if (ql_id_equal(&ql_walker_chain(walker, *index)->id, id))
            return ql_walker_chain(walker, *index)->layout == QL_LAYOUT_INLINE;
    return false;
}

static bool is_interval_whole(const Search *search, guint chain, const QlMark *mark,
                              size_t distance)
{
    QlWalker *walker = search->walker;
    QlBlock state;
    if (distance < mark->length ||
        (chain == walker->at->spot.chain && mark->since <= walker->at->spot.position) ||
        !ql_walker_spend(walker, mark->length))
        return false;
    const QlListedChain *listed = ql_walker_chain(walker, chain);
    QlSpan text = ql_span(search->text.data + distance - mark->length, mark->length);
    if (listed->scheme.signature)
        return ql_signed_interval_check(listed, mark, text, ql_span(NULL, 0)) != QL_INTERVAL_BAD;
    return ql_chain_keys_after(ql_pass_keys(walker->pass, chain), mark->since, &state) &&
           ql_interval_check(listed, mark, text, ql_span(NULL, 0), &state) == QL_INTERVAL_GOOD;
}

static void try_checkpoint(Search *search, QlSpan line, size_t distance)
{
    QlWalker *walker = search->walker;
    QlMark mark;
    guint chain;
    if (!ql_ends_line(line) || !ql_mark_parse(line, &mark) || mark.kind != QL_MARK_CHECKPOINT ||
        !ql_walker_spend(walker, ql_walker_chain_count(walker)) ||
        !find_chain(walker, &mark.chain, &chain) ||
        (chain == walker->at->spot.chain &&
         (mark.pos <= walker->at->spot.position ||
          (ql_pass_has_end(walker->pass) && mark.pos >= walker->at->chain->end.pos))) ||
        !is_better(search, chain, mark.pos, distance) ||
        !ql_walker_is_authentic(walker, chain, &mark))
        return;
    if (is_interval_whole(search, chain, &mark, distance))
        take_before(search, chain, &mark, distance - mark.length);
    else
        take(search, (QlResync){{chain, mark.pos, mark.entries}, distance, true, mark.time, mark});
    search->expected = MAX(search->expected, MIN(mark.length, QL_INTERVAL_MAX_BYTES));
}

/* A chain starts in the middle of a line if what was before it had no line end. */
static size_t next_chain_at(const QlWalker *walker)
{
    guint next = walker->at->spot.chain + 1;
    guint64 offset =
        next < ql_walker_chain_count(walker) ? ql_walker_chain(walker, next)->offset : 0;
    return offset - MIN(offset, ql_walker_offset(walker));
}

static void try_line(Search *search, size_t at, QlSpan line)
{
    const QlWalker *walker = search->walker;
    const QlIntervalStart *start =
        ql_interval_starts_find(walker->starts, ql_fingerprint(line), walker->at->spot.chain,
                                (gint64)walker->at->spot.position);
    if (start)
        try_start(search, start, at);
    else if (ql_span_starts(line, QL_CONTROL_PREFIX))
        try_checkpoint(search, line, at);
}

bool ql_resync(QlWalker *walker, QlSpan text, size_t expected, QlResync *found)
{
    if (!walker->starts)
        walker->starts = ql_interval_starts_new(walker->walk.work, walker->walk.run->claim.chains,
                                                walker->at->spot.chain);
    Search search = {walker, text, expected};
    size_t next_chain = next_chain_at(walker);
    size_t at = 0;
    size_t end = text.length;
    while (at < end) {
        QlSpan line = ql_first_line(ql_span_from(text, at));
        bool had_best = search.has_best;
        try_line(&search, at, line);
        if (next_chain > at && next_chain < at + line.length)
            try_line(&search, next_chain, ql_span_from(line, next_chain - at));
        if (search.has_best && !had_best)
            end = MIN(end, MAX(at, search.expected) + search.expected / 4 + LOOKAHEAD);
        at += line.length;
    }
    walker->is_over |= !ql_walker_spend(walker, at);
    *found = search.best;
    return search.has_best;
}
