#ifndef QL_WRITER_WRITER_H
#define QL_WRITER_WRITER_H

#include "writer/sync-thread.h"

struct QlWriter {
    QlStore *store;
    QlTable *table;
    QlSyncThread *sync_thread;
    GThread *write_thread, *adopt_thread;
    GThread *sign_thread; /* NULL unless the installation is public */
    guint references;     /* guarded by the registry's lock */

    GMutex outputs_mutex;
    GPtrArray *outputs; /* those not yet freed */
};

#endif
