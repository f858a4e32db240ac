#ifndef QL_WRITER_WRITER_H
#define QL_WRITER_WRITER_H

#include "writer/keeper.h"

struct QlWriter {
    QlStore *store;
    QlTable *table;
    QlKeeper *keeper;
    GThread *scribe;
    GThread *notary;  /* NULL unless the installation is public */
    guint references; /* guarded by the registry's lock */

    GMutex outputs_mutex;
    GPtrArray *outputs; /* those not yet freed */
};

#endif
