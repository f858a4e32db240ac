/* Ledger time: the highest time so far. A clock that was stepped forward and then put right would
 * hold it in the future, so it can be restarted at such a return. */
#ifndef QL_FORMAT_TIMELINE_H
#define QL_FORMAT_TIMELINE_H

#include "format/text.h"

typedef enum {
    QL_LANE_ACCEPTED, /* restarted only at the returns that the auditor has accepted */
    QL_LANE_ALL,      /* restarted at every return */
    QL_LANES,
} QlLane;

/* One record's place in ledger time. A later restart can still lower it. */
typedef struct {
    gint64 high[QL_LANES];
    guint restarts[QL_LANES];
} QlStamp;

typedef struct QlTimeline QlTimeline;

QlTimeline *ql_timeline_new(void);
void ql_timeline_free(QlTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlTimeline, ql_timeline_free)

/* Whether a record of this time would be the return from a forward step. */
bool ql_timeline_is_return(const QlTimeline *timeline, gint64 time);
/* Adds the next record. `accepted` matters only if it is a return. */
QlStamp ql_timeline_add(QlTimeline *timeline, gint64 time, bool accepted);
gint64 ql_timeline_at(const QlTimeline *timeline, const QlStamp *stamp, QlLane lane);

#endif
