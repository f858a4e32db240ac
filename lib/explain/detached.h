#ifndef QL_EXPLAIN_DETACHED_H
#define QL_EXPLAIN_DETACHED_H

#include "explain/walker.h"

/* Walks a detached chain from where the pass could not follow it, until it ends or damage has moved
 * the spot. Returns whether it ended. */
bool ql_walk_detached(QlWalker *walker);

#endif
