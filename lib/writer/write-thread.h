/* The thread that makes deferred writes. It is not the sync thread, whose syncs would hold lines
 * up. */
#ifndef QL_WRITER_WRITE_THREAD_H
#define QL_WRITER_WRITE_THREAD_H

#include "writer/log.h"

/* Ends a batch, now or on the write thread. Needs the log's lock. */
void ql_write_thread_flush(QlLog *log);
/* Has the write thread write it soon, and defers no batch. Needs the log's lock. */
void ql_write_thread_request(QlLog *log);

GThread *ql_write_thread_start(QlStore *store, GError **error);
/* Waits until it has written all that it was given. */
void ql_write_thread_stop(QlStore *store, GThread *thread);
/* Drops what it was given after that, once the chains are closed. */
void ql_write_thread_forget(QlStore *store);

#endif
