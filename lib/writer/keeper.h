/* The writer's own thread: it beats, syncs, retries, and puts idle logs to rest. */
#ifndef QL_WRITER_KEEPER_H
#define QL_WRITER_KEEPER_H

#include "writer/table.h"

typedef struct QlKeeper QlKeeper;

QlKeeper *ql_keeper_start(QlStore *store, QlTable *table, GError **error);
/* Waits for it, and frees it. */
void ql_keeper_stop(QlKeeper *keeper);

#endif
