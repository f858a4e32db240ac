/* The writer's own thread: it beats, syncs, retries, and releases what idle logs hold. */
#ifndef QL_WRITER_SYNC_THREAD_H
#define QL_WRITER_SYNC_THREAD_H

#include "writer/table.h"

typedef struct QlSyncThread QlSyncThread;

QlSyncThread *ql_sync_thread_start(QlStore *store, QlTable *table, GError **error);
/* Waits for it, and frees it. */
void ql_sync_thread_stop(QlSyncThread *self);

#endif
