#ifndef QL_VERIFY_PREFIX_H
#define QL_VERIFY_PREFIX_H

#include "verify/walker.h"

/* Walks the text before a run's first chain: carried, adopted, expired or unsealed. */
void ql_walk_prefix(QlWalker *walker);

#endif
