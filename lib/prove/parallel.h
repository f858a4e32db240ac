/* Checks the intervals ahead of a pass on several threads. It takes only what the pass would have
 * proven with no flaw, and leaves all else to it, so the findings never differ. */
#ifndef QL_PROVE_PARALLEL_H
#define QL_PROVE_PARALLEL_H

#include "prove/pass-private.h"

/* Moves the pass past as many sound checkpoints as it can, if threads are spare and nobody needs
 * the text. `tag_file` is NULL inline; otherwise it is at the spot's interval, before and after. */
void ql_prove_in_parallel(QlPass *pass, QlTagFile *tag_file);

#endif
