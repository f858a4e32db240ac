#include "format/timeline.h"

#include "format/clock.h"

/* Smaller moves of the clock delay expiry too little to matter. */
#define STEP_SECONDS 300
#define MOST_RESTARTS 4096

typedef struct {
    gint64 from, to;
} Jump;

struct QlTimeline {
    QlStamp now;
    GArray *ceilings[QL_LANES]; /* for each restart, the lowest time restarted at from there on */
    GArray *jumps;              /* of QL_LANE_ALL, rising */
};

QlTimeline *ql_timeline_new(void)
{
    QlTimeline *timeline = g_new0(QlTimeline, 1);
    for (QlLane lane = 0; lane < QL_LANES; lane++)
        timeline->ceilings[lane] = g_array_new(FALSE, FALSE, sizeof(gint64));
    timeline->jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    return timeline;
}

void ql_timeline_free(QlTimeline *timeline)
{
    for (QlLane lane = 0; lane < QL_LANES; lane++)
        g_array_unref(timeline->ceilings[lane]);
    g_array_unref(timeline->jumps);
    g_free(timeline);
}

static guint first_jump_past(const QlTimeline *timeline, gint64 time)
{
    guint low = 0;
    for (guint high = timeline->jumps->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(timeline->jumps, Jump, middle).to > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A return lands inside an earlier jump, at least as far from its start as the wrong clock ran. A
 * fall that does not is a step backward, or backdating, and never lowers ledger time. */
bool ql_timeline_is_return(const QlTimeline *timeline, gint64 time)
{
    gint64 high = timeline->now.high[QL_LANE_ALL];
    if (time + STEP_SECONDS >= high || timeline->now.restarts[QL_LANE_ALL] >= MOST_RESTARTS)
        return false;
    guint index = first_jump_past(timeline, time);
    if (index == timeline->jumps->len)
        return false;
    const Jump *jump = &g_array_index(timeline->jumps, Jump, index);
    return high - jump->to <= time - jump->from + STEP_SECONDS;
}

static void restart(QlTimeline *timeline, QlLane lane, gint64 time)
{
    GArray *ceilings = timeline->ceilings[lane];
    for (guint i = 0; i < ceilings->len; i++)
        g_array_index(ceilings, gint64, i) = MIN(g_array_index(ceilings, gint64, i), time);
    g_array_append_val(ceilings, time);
    timeline->now.high[lane] = time;
    timeline->now.restarts[lane] = ceilings->len;
}

QlStamp ql_timeline_add(QlTimeline *timeline, gint64 time, bool accepted)
{
    if (ql_timeline_is_return(timeline, time)) {
        g_array_set_size(timeline->jumps, first_jump_past(timeline, time));
        restart(timeline, QL_LANE_ALL, time);
        if (accepted)
            restart(timeline, QL_LANE_ACCEPTED, time);
    }
    Jump jump = {timeline->now.high[QL_LANE_ALL], time};
    /* The first record is a jump only if the clock was ahead from the start. */
    if (jump.to - (jump.from > 0 ? jump.from : ql_clock_now()) > STEP_SECONDS)
        g_array_append_val(timeline->jumps, jump);
    for (QlLane lane = 0; lane < QL_LANES; lane++)
        timeline->now.high[lane] = MAX(timeline->now.high[lane], time);
    return timeline->now;
}

gint64 ql_timeline_at(const QlTimeline *timeline, const QlStamp *stamp, QlLane lane)
{
    const GArray *ceilings = timeline->ceilings[lane];
    if (stamp->restarts[lane] == ceilings->len)
        return stamp->high[lane];
    return MIN(stamp->high[lane], g_array_index(ceilings, gint64, stamp->restarts[lane]));
}
