/* After damage, finds the nearest place at which the file and its run agree again. What it finds
 * only says where to look: the text there is still to be proven. */
#include "verify/index.h"
#include "verify/interval.h"
#include "verify/signed.h"
#include "verify/walker.h"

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

static void try_landmark(Search *search, const QlLandmark *landmark, size_t distance)
{
    QlWalker *walker = search->walker;
    const QlListedChain *chain = ql_run_chain(walker->run, landmark->chain);
    guint64 position =
        landmark->position == 1 && landmark->chain != walker->spot.chain ? 0 : landmark->position;
    if (!is_better(search, landmark->chain, position, distance))
        return;
    if (search->has_best && search->best.spot.chain == landmark->chain &&
        search->best.spot.position == position) {
        search->best.distance = distance;
    } else if (position == 0) {
        take(search,
             (QlResync){{landmark->chain, .time = chain->opened}, distance, .time = chain->opened});
    } else if (ql_credit_spend(&walker->audit_case->credit, TRY_COST)) {
        g_autoptr(QlTrail) trail = ql_trail_new(walker->audit_case, chain, landmark->tags);
        QlLeg leg;
        if (!ql_trail_next(trail, &leg) ||
            !ql_credit_spend(&walker->audit_case->credit, leg.tags.length) || !leg.has_mark ||
            leg.mark.since != position ||
            !ql_walker_is_authentic(walker, landmark->chain, &leg.mark))
            return;
        take(search, (QlResync){ql_spot_before(landmark->chain, &leg.mark), distance,
                                .time = leg.mark.began});
        search->best.spot.tags = landmark->tags;
    }
}

static bool find_chain(const QlWalker *walker, const QlId *id, guint *index)
{
    for (*index = walker->spot.chain; *index < walker->run->chains->len; ++*index)
        if (ql_id_equal(&ql_run_chain(walker->run, *index)->id, id))
            return ql_run_chain(walker->run, *index)->layout == QL_LAYOUT_INLINE;
    return false;
}

static bool is_interval_whole(const Search *search, guint chain, const QlMark *mark,
                              size_t distance)
{
    QlWalker *walker = search->walker;
    QlBlock state;
    if (distance < mark->length ||
        (chain == walker->spot.chain && mark->since <= walker->spot.position) ||
        !ql_credit_spend(&walker->audit_case->credit, mark->length))
        return false;
    const QlListedChain *listed = ql_run_chain(walker->run, chain);
    QlSpan text = ql_span(search->text.data + distance - mark->length, mark->length);
    if (listed->scheme.signature)
        return ql_signed_interval_check(listed, mark, text, ql_span(NULL, 0)) != QL_INTERVAL_BAD;
    return ql_keys_after(ql_walker_keys(walker, chain), mark->since, &state) &&
           ql_interval_check(listed, mark, text, ql_span(NULL, 0), &state) == QL_INTERVAL_GOOD;
}

static void try_checkpoint(Search *search, QlSpan line, size_t distance)
{
    QlWalker *walker = search->walker;
    QlMark mark;
    guint chain;
    if (!ql_ends_line(line) || !ql_mark_parse(line, &mark) || mark.kind != QL_MARK_CHECKPOINT ||
        !ql_credit_spend(&walker->audit_case->credit, walker->run->chains->len) ||
        !find_chain(walker, &mark.chain, &chain) ||
        (chain == walker->spot.chain &&
         (mark.pos <= walker->spot.position ||
          (ql_walker_has_end(walker) && mark.pos >= walker->chain->end.pos))) ||
        !is_better(search, chain, mark.pos, distance) ||
        !ql_walker_is_authentic(walker, chain, &mark))
        return;
    if (is_interval_whole(search, chain, &mark, distance))
        take(search,
             (QlResync){ql_spot_before(chain, &mark), distance - mark.length, .time = mark.began});
    else
        take(search, (QlResync){ql_spot_after(chain, &mark), distance, line.length, mark.time});
    search->best.spot.bytes += search->best.control;
    search->expected = MAX(search->expected, MIN(mark.length, QL_INTERVAL_MAX_BYTES));
}

/* A chain starts in the middle of a line if what was before it had no line end. */
static size_t next_chain_at(const QlWalker *walker)
{
    guint next = walker->spot.chain + 1;
    guint64 offset = next < walker->run->chains->len ? ql_run_chain(walker->run, next)->offset : 0;
    return offset - MIN(offset, ql_reader_offset(walker->reader));
}

static void try_line(Search *search, size_t at, QlSpan line)
{
    const QlWalker *walker = search->walker;
    const QlLandmark *landmark = ql_index_find(walker->index, ql_fingerprint(line),
                                               walker->spot.chain, (gint64)walker->spot.position);
    if (landmark)
        try_landmark(search, landmark, at);
    else if (ql_span_starts(line, QL_CONTROL_PREFIX))
        try_checkpoint(search, line, at);
}

bool ql_resync(QlWalker *walker, QlSpan text, size_t expected, QlResync *found)
{
    if (!walker->index)
        walker->index = ql_index_new(walker->audit_case, walker->run->chains, walker->spot.chain);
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
    walker->is_over |= !ql_credit_spend(&walker->audit_case->credit, at);
    *found = search.best;
    return search.has_best;
}
