/* Sends what a stream makes of each message down the rest of one log path. */
#ifndef QUICKLOG_TAGGING_H
#define QUICKLOG_TAGGING_H

#include <quicklog.h>

#include <logpipe.h>

typedef struct {
    LogPipe *pipe;
    QlStream *stream;
    NVHandle sequence_id;
    gint numbered; /* local messages so far */
} QlTagging;

void ql_tagging_init(QlTagging *tagging, LogPipe *pipe);

/* Forwards any control messages and earlier parts, and leaves the last part in `msg`. */
void ql_tagging_tag(QlTagging *tagging, LogMessage **msg, const LogPathOptions *path_options);

/* Forwards the control messages from ql_stream_tick() or ql_stream_stop(), and logs problems. */
void ql_tagging_send(QlTagging *tagging, guint (*fill)(QlStream *stream, QlOutbox *outbox));

#endif
