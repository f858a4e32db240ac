#ifndef QL_STREAM_STREAM_H
#define QL_STREAM_STREAM_H

#include "stream/cursor.h"
#include "stream/shape.h"

struct QlStream {
    guint references; /* under the registry's lock */
    QlDir *dir;
    QlFd writers_lock;
    char *name, *host;

    GMutex mutex; /* for all that follows */
    QlShape shape;
    QlMode wanted_mode;
    gint64 wanted_metronome, checkpoint_every;
    QlStreamCursor cursor;
    GQueue problems;
    bool is_stopped;
    gint64 failed_at;                 /* on the monotonic clock, or 0 if the last try worked */
    guint64 sent_volume, sent_record; /* the last since it was opened, or 0 */
    guint64 written_at;               /* the positions taken at the last write-back */

    /* Of the chain that takes messages, if `open_record` is not empty. */
    GString *open_record;
    const char *why; /* for its close, once it has stopped taking them */
    QlMode mode;
    gint64 metronome, opened, deadline;
    guint64 checkpoints;
};

/* chains.c. All need the mutex, and put the control messages that they cause in the outbox. */

/* Makes a chain ready for that many messages, if it can. */
bool ql_stream_make_ready(QlStream *stream, guint64 messages, QlOutbox *outbox);
/* Sends the records that other streams have added, so that none of those can vanish unseen. */
void ql_stream_catch_up(QlStream *stream, QlOutbox *outbox);
void ql_stream_checkpoint(QlStream *stream, QlOutbox *outbox);
/* With no outbox, the record waits for the next start. */
void ql_stream_end_chain(QlStream *stream, QlOutbox *outbox);

#endif
