/* What all the logs of one writer share. */
#ifndef QL_WRITER_STORE_H
#define QL_WRITER_STORE_H

#include "state/ledger.h"
#include "writer/rotations.h"

#include <stdatomic.h>

/* The sync thread's unit of time. It counts ticks, so a stepped clock cannot stall it. */
#define QL_TICKS_PER_SECOND 5

typedef struct {
    QlDir *dir;
    QlLedger *ledger;
    QlKnownLogs *known_logs;
    QlRotations *rotations;
    QlFd writers_lock; /* holds the shared lock that shows a running writer */

    _Atomic guint64 tick;
    _Atomic guint64 metronome; /* the shortest of the outputs', or 0 */
    _Atomic guint64 promised;  /* in the last beat */
    _Atomic gint64 beat_time;
    _Atomic guint64 outputs_changed;      /* the tick after they last did; 0 while there are none */
    _Atomic bool is_daemon, is_announced; /* and whether a beat has said so */

    guint most_open_logs;
    _Atomic guint open_logs, failing_logs;
    _Atomic gsize waiting_bytes;

    GAsyncQueue *problems, *tickets;
    GAsyncQueue *deferred;  /* logs for the write thread, each with a reference */
    GAsyncQueue *deadlines; /* for the sign thread */
    GAsyncQueue *adoptions; /* for the adopt thread */
} QlStore;

QlStore *ql_store_open(const char *path, GError **error);
void ql_store_free(QlStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlStore, ql_store_free)

/* Queues a message for the operator. */
void ql_store_report(QlStore *store, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
