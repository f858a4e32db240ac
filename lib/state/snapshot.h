/* A snapshot of a state directory: fresh heads, and the log files as they stood. It holds no
 * secret. */
#ifndef QL_STATE_SNAPSHOT_H
#define QL_STATE_SNAPSHOT_H

#include "io/evidence.h"

/* `challenge` and `search_dirs` may be NULL. `time` gets the snapshot's. */
QlEvidence *ql_snapshot_take(const char *dir, const char *challenge, const char *const *search_dirs,
                             gint64 *time, GError **error);
/* Whether a file has since been emptied or lost, so that the snapshot no longer describes it. */
bool ql_snapshot_is_overtaken(const QlEvidence *evidence);

#endif
