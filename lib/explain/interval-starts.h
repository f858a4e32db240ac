/* The first lines of intervals, by fingerprint: the places at which text can be recognised. */
#ifndef QL_EXPLAIN_INTERVAL_STARTS_H
#define QL_EXPLAIN_INTERVAL_STARTS_H

#include "prove/chain.h"
#include "prove/work.h"

typedef struct {
    guint32 fingerprint;
    guint32 chain;    /* its index */
    guint32 position; /* of the control entry before; 0 for an inline chain's open entry */
    guint32 tags;     /* the offset of its tags in the tag file */
} QlIntervalStart;

/* Of QlIntervalStart, for the chains from `first` on. A very long run's last intervals are left
 * out. */
GArray *ql_interval_starts_new(QlWork *work, const GPtrArray *chains, guint first);
/* The first with this fingerprint that lies past that chain and position, or NULL. */
const QlIntervalStart *ql_interval_starts_find(const GArray *starts, guint32 fingerprint,
                                               guint chain, gint64 position);

#endif
