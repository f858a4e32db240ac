/* Holds the tag file of a signed inline chain, which repeats the log's proofs, against the log. */
#ifndef QL_VERIFY_ECHO_H
#define QL_VERIFY_ECHO_H

#include "verify/walker.h"

/* Follows the proof of each interval of the spot's chain. */
void ql_echo_compare(QlWalker *walker, const QlMark *mark);
/* The offset in the tag file of what follows the spot. */
guint64 ql_echo_catch_up(QlWalker *walker);
/* Reports any difference. That waits for the chain's end, whose key only the log may announce. */
void ql_echo_finish(QlWalker *walker);

#endif
