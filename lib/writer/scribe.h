/* The thread that makes deferred writes. It is not the keeper, whose syncs would hold lines up. */
#ifndef QL_WRITER_SCRIBE_H
#define QL_WRITER_SCRIBE_H

#include "writer/log.h"

/* Ends a batch, now or on the scribe's thread. Needs the log's lock. */
void ql_scribe_flush(QlLog *log);
/* Has the scribe write it soon, and defers no batch. Needs the log's lock. */
void ql_scribe_request(QlLog *log);

GThread *ql_scribe_start(QlStore *store, GError **error);
/* Waits until it has written all that it was given. */
void ql_scribe_stop(QlStore *store, GThread *scribe);
/* Drops what it was given after that, once the chains are closed. */
void ql_scribe_forget(QlStore *store);

#endif
