/* Fetches what lines will need before they are checked. With many hosts, that is seldom in a cache.
 */
#ifndef QL_LOCATE_STREAM_PREFETCH_H
#define QL_LOCATE_STREAM_PREFETCH_H

#include "prove/stream/proof.h"

typedef struct {
    QlLabelCache *cache;
    const QlSpan *lines;
    size_t count, steps;
    guint64 labels[QL_STREAM_BATCH];
    const QlReceivedChain *chains[QL_STREAM_BATCH];
} QlPrefetch;

/* No chain may be removed until these lines have been checked. */
void ql_prefetch_start(QlPrefetch *ahead, const QlSenders *senders, const QlSpan *lines,
                       size_t count);
/* Comes before each of the lines is checked. */
void ql_prefetch_step(QlPrefetch *ahead);

#endif
