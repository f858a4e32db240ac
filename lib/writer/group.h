/* Syncs or closes many logs at once, so that they wait for the disk together. Each log is locked in
 * turn, and one that fails is left to be retried. */
#ifndef QL_WRITER_GROUP_H
#define QL_WRITER_GROUP_H

#include "writer/log.h"

/* Called with the log locked and its chain open. Returns why it should close, or NULL. */
typedef const char *(*QlReasonFunc)(const QlLog *log);

bool ql_group_sync(QlStore *store, const GPtrArray *logs, GError **error);
void ql_group_close(QlStore *store, const GPtrArray *logs, QlReasonFunc reason);

#endif
