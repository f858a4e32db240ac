/* Counts the positions of one chain that no right interval has, and its end. */
#ifndef QL_PROVE_STREAM_CHAIN_GAPS_H
#define QL_PROVE_STREAM_CHAIN_GAPS_H

#include "prove/stream/late-start.h"
#include "prove/stream/rules.h"

/* `is_at_front` says whether the files may start within this chain, and then within the next.
 * Returns the time up to which the chain is proven. */
gint64 ql_chain_gaps_count(const QlStreamRules *rules, const QlReceivedChain *chain,
                           bool *is_at_front, QlLateStart *start);

#endif
