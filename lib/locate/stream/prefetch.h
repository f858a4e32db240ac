/* Fetches what lines will need before they are judged. With many hosts, that is seldom in a cache.
 */
#ifndef QL_LOCATE_STREAM_PREFETCH_H
#define QL_LOCATE_STREAM_PREFETCH_H

#include "prove/stream/senders.h"

#define QL_PREFETCH_LINES 64

typedef struct {
    QlLabelCache *cache;
    const QlSpan *lines;
    size_t count, steps;
    guint64 labels[QL_PREFETCH_LINES];
    const QlReceivedChain *chains[QL_PREFETCH_LINES];
} QlPrefetch;

/* No chain may be removed until these lines have been judged. */
void ql_prefetch_start(QlPrefetch *ahead, const QlSenders *senders, const QlSpan *lines,
                       size_t count);
/* Comes before each of the lines is judged. */
void ql_prefetch_step(QlPrefetch *ahead);

#endif
