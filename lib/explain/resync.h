/* After damage, finds the nearest place at which the file and its run agree again. What it finds
 * only says where to look: the text there is still to be proven. */
#ifndef QL_EXPLAIN_RESYNC_H
#define QL_EXPLAIN_RESYNC_H

#include "explain/walker.h"

typedef struct {
    QlSpot spot;
    size_t distance; /* of the text that belongs before it */
    bool is_past;    /* it follows its mark, an inline checkpoint, and does not precede it */
    gint64 time;
    QlMark mark; /* unless it is at a chain's start */
} QlResync;

/* Finds in `text` the best place to go on from. `expected` is where the next interval should be. */
bool ql_resync(QlWalker *walker, QlSpan text, size_t expected, QlResync *found);

#endif
