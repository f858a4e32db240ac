/* Fetches what lines will need before they are judged. With many hosts, that is seldom in a cache.
 */
#ifndef QL_VERIFY_STREAM_LOOKAHEAD_H
#define QL_VERIFY_STREAM_LOOKAHEAD_H

#include "verify/stream/census.h"

#define QL_LOOKAHEAD_LINES 64

typedef struct {
    QlQuick *quick;
    const QlSpan *lines;
    size_t count, steps;
    guint64 labels[QL_LOOKAHEAD_LINES];
    const QlFlowChain *chains[QL_LOOKAHEAD_LINES];
} QlLookahead;

/* No chain may be removed until these lines have been judged. */
void ql_lookahead_start(QlLookahead *ahead, const QlCensus *census, const QlSpan *lines,
                        size_t count);
/* Comes before each of the lines is judged. */
void ql_lookahead_step(QlLookahead *ahead);

#endif
