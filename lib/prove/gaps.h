/* Which positions of a chain or a volume went unproven. A finding's id covers them all, so that an
 * accepted one cannot come to stand beside another loss, whether or not that is reported. */
#ifndef QL_PROVE_GAPS_H
#define QL_PROVE_GAPS_H

#include "prove/losses.h"

typedef struct {
    guint64 reached; /* the last proven position */
    QlId checksum;   /* of the gaps before it; zero if there are none */
} QlGaps;

/* These positions are proven, and none since the last call. */
void ql_gaps_prove(QlGaps *gaps, guint64 first, guint64 last);
/* The checksum if nothing shows what follows. */
QlId ql_gaps_unended(const QlGaps *gaps);

#endif
