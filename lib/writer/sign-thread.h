/* The thread that signs entries which nothing follows in time. It never waits for a disk. */
#ifndef QL_WRITER_SIGN_THREAD_H
#define QL_WRITER_SIGN_THREAD_H

#include "writer/log.h"

/* Follows sealing. Needs the log's lock. */
void ql_sign_thread_watch(QlLog *log);

GThread *ql_sign_thread_start(QlStore *store, GError **error);
/* What is not yet signed is left for its chain's close. */
void ql_sign_thread_stop(QlStore *store, GThread *thread);

#endif
