/* Checks the intervals ahead of a walk on several threads. A sprint takes only what the walk would
 * have proven with nothing to report, and leaves all else to it, so the findings never differ. */
#ifndef QL_VERIFY_SPRINT_H
#define QL_VERIFY_SPRINT_H

#include "verify/walker.h"

/* Moves the walker past as many sound checkpoints as it can, if threads are spare and nobody needs
 * the text. `trail` is NULL inline; otherwise it is at the spot's leg, before and after. */
void ql_sprint(QlWalker *walker, QlTrail *trail);

#endif
