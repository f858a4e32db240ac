/* The ledger's volumes. Each must be whole, old enough to be pruned, or cut by a declared crash. */
#ifndef QL_PROVE_VOLUMES_H
#define QL_PROVE_VOLUMES_H

#include "prove/gaps.h"
#include "prove/ledger.h"

typedef struct {
    guint64 number;
    guint64 records, last_record; /* the authentic ones, and the position of the last */
    guint64 first_damage;         /* the position at which damage begins, or 0 */
    QlGaps gaps;
    bool is_ended;
    gint64 opened, last_time;
    QlStamp opened_at;
    QlCrash *crash; /* that the host declares after it, or NULL */
} QlCheckedVolume;

static inline bool ql_volume_is_bare(const QlCheckedVolume *volume)
{
    return volume->records == 1 && !volume->first_damage;
}

static inline bool ql_volume_is_whole(const QlCheckedVolume *volume)
{
    return volume->is_ended && !volume->first_damage;
}

/* Whether the volume is so old that the audit would pass without its body. */
bool ql_volume_is_old(const QlCheckedLedger *ledger, const QlDemands *demands,
                      const QlCheckedVolume *volume, QlLane lane);
/* Returns how many of the volumes are whole, pruned or under a loss. */
guint64 ql_volumes_count(QlCheckedLedger *ledger, const QlDemands *demands, const GArray *volumes);

#endif
