/* Gets chains onto the disk: first the log and its tags, then the slot that says how far. The
 * waiting is done with no log locked. */
#ifndef QL_WRITER_SYNC_H
#define QL_WRITER_SYNC_H

#include "writer/chain.h"

typedef struct QlSync QlSync;

/* For that many chains. Many are synced a filesystem at a time. */
QlSync *ql_sync_new(QlStore *store, guint chains);
void ql_sync_free(QlSync *sync);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSync, ql_sync_free)

/* The four steps, in order. */

/* Notes how far the chain's files have come. */
void ql_sync_add(QlSync *sync, const QlChain *chain);
bool ql_sync_files(QlSync *sync, GError **error);
/* Tells a chain that was added what is now on disk. */
void ql_sync_mark(const QlSync *sync, QlChain *chain);
bool ql_sync_slots(QlSync *sync, GError **error);

/* All four steps for one open chain, unless it has nothing new. */
bool ql_sync_chain(QlChain *chain, GError **error);
/* fdatasync(), which passes on a filesystem that has none. */
bool ql_sync_fd(int fd);

#endif
