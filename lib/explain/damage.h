#ifndef QL_EXPLAIN_DAMAGE_H
#define QL_EXPLAIN_DAMAGE_H

#include "explain/classify.h"

/* Works through the damage at the spot: finds its end, keeps the lines that still verify, reports
 * the rest, and moves past it. `mark` is its interval's, if that is known. */
void ql_walk_damage(QlWalker *walker, const QlMark *mark);

#endif
