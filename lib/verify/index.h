/* The first lines of intervals, by fingerprint: the places at which text can be recognised. */
#ifndef QL_VERIFY_INDEX_H
#define QL_VERIFY_INDEX_H

#include "verify/model.h"

typedef struct {
    guint32 fingerprint;
    guint32 chain;    /* its index */
    guint32 position; /* of the control entry before; 0 for an inline chain's open entry */
    guint32 tags;     /* the offset of its leg */
} QlLandmark;

/* Of QlLandmark, for the chains from `first` on. A very long run's last intervals are left out. */
GArray *ql_index_new(QlCase *audit_case, const GPtrArray *chains, guint first);
/* The first with this fingerprint that lies past that chain and position, or NULL. */
const QlLandmark *ql_index_find(const GArray *index, guint32 fingerprint, guint chain,
                                gint64 position);

#endif
