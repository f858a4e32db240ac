#ifndef QL_WRITER_RECOVERY_H
#define QL_WRITER_RECOVERY_H

#include "writer/store.h"

/* Checks the state, and ends the chains that dead writers left open. Writes nothing if there are
 * none. */
bool ql_recovery_run(QlStore *store, GError **error);

#endif
