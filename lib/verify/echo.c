#include "verify/echo.h"

#include "verify/signed.h"

struct QlEcho {
    QlTrail *trail;
    guint64 position; /* of the last mark that was compared */
    guint64 damaged;  /* that of the first one that differs, or 0 */
};

static QlEcho *echo_of(QlWalker *walker)
{
    if (!walker->echo) {
        QlTrail *trail = ql_trail_new(walker->audit_case, walker->chain, 0);
        walker->echo = g_new(QlEcho, 1);
        *walker->echo = (QlEcho){trail, 1, !ql_trail_starts_well(trail)};
    }
    return walker->echo;
}

/* Passes over the intervals that damage to the log has kept from being compared. */
static void skip_to(QlEcho *echo, guint64 position)
{
    for (QlLeg leg; echo->position < position && ql_trail_next(echo->trail, &leg);) {
        if (leg.is_last || (leg.has_mark && leg.mark.pos > position)) {
            ql_trail_seek(echo->trail, leg.offset);
            return;
        }
        if (leg.has_mark)
            echo->position = leg.mark.pos;
    }
}

static GString *spell(const QlMark *mark)
{
    GString *line = g_string_sized_new(QL_MARK_MAX);
    ql_mark_write(mark, line);
    ql_proof_write(&mark->proof, line);
    return line;
}

static bool is_repeated(QlTrail *trail, const QlListedChain *chain, const QlMark *mark)
{
    QlLeg leg;
    if (!ql_trail_next(trail, &leg) || !leg.has_mark)
        return false;
    g_autoptr(GString) original = spell(mark);
    g_autoptr(GString) copy = spell(&leg.mark);
    return g_string_equal(original, copy) && (!leg.is_last || ql_trail_ends_well(trail)) &&
           (chain->mode != QL_MODE_TAGS || ql_signed_are_tags_committed(mark, leg.tags));
}

void ql_echo_compare(QlWalker *walker, const QlMark *mark)
{
    QlEcho *echo = echo_of(walker);
    if (echo->damaged)
        return;
    skip_to(echo, mark->since);
    if (is_repeated(echo->trail, walker->chain, mark))
        echo->position = mark->pos;
    else
        echo->damaged = mark->pos;
}

guint64 ql_echo_catch_up(QlWalker *walker)
{
    QlEcho *echo = echo_of(walker);
    skip_to(echo, walker->spot.position);
    return ql_trail_offset(echo->trail);
}

void ql_echo_finish(QlWalker *walker)
{
    g_autofree QlEcho *echo = g_steal_pointer(&walker->echo);
    if (!echo)
        return;
    if (echo->damaged)
        ql_blame_tags(walker, NULL, 0, echo->damaged);
    ql_trail_free(echo->trail);
}
