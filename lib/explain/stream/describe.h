/* The words for what an audit of streams has met. */
#ifndef QL_EXPLAIN_STREAM_DESCRIBE_H
#define QL_EXPLAIN_STREAM_DESCRIBE_H

#include "explain/findings.h"
#include "prove/stream/senders.h"

/* Returns the message, and fills in all of the draft but its log, file and lines. */
char *ql_stream_event_describe(const QlStreamEvent *event, QlDraftFinding *draft);

#endif
