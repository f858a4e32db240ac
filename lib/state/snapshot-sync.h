/* Gets what a snapshot shows onto the disk, so that no power loss can take back what an auditor
 * has seen. It changes no file, and a disk that cannot sync is audited all the same. */
#ifndef QL_STATE_SNAPSHOT_SYNC_H
#define QL_STATE_SNAPSHOT_SYNC_H

#include "state/dir.h"

/* Follows the heads. Closed chains were synced before their closes. */
void ql_snapshot_sync(const QlEvidence *evidence, const QlDir *dir, const GPtrArray *open_slots);

#endif
