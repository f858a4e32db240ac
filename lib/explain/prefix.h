#ifndef QL_EXPLAIN_PREFIX_H
#define QL_EXPLAIN_PREFIX_H

#include "explain/walker.h"

/* Walks the text before a run's first chain: carried, adopted or unsealed. */
void ql_walk_prefix(QlWalker *walker);

#endif
