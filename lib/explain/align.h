/* In tags mode, finds which lines of a damaged stretch are still the entries that were sealed. */
#ifndef QL_EXPLAIN_ALIGN_H
#define QL_EXPLAIN_ALIGN_H

#include "prove/pass.h"

/* A detached entry, or inline a position at which there may be one. */
typedef struct {
    QlBlock state;
    uint8_t tag[QL_BLOCK_SIZE];
    QlTagPlace place;
    guint32 position;
    guint32 ordinal; /* rises by one from each entry, or inline position, to the next */
} QlExpected;

#define QL_UNMATCHED G_MAXUINT

/* For each line, the index of what it matches. These rise, and the work is linear. */
guint *ql_align(const QlListedChain *chain, const GArray *lines, const GArray *expected);

#endif
