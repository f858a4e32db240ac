/* Lists the rotated files that lie beside a log. Any thread may ask. */
#ifndef QL_WRITER_ROTATIONS_H
#define QL_WRITER_ROTATIONS_H

#include "writer/known-logs.h"

typedef struct QlRotations QlRotations;

QlRotations *ql_rotations_new(const QlDir *state, QlKnownLogs *known);
void ql_rotations_free(QlRotations *rotations);

/* Returns QlListed, oldest first, and none that is empty or has `own_inode`. Unless `afresh`, the
 * names in a large directory may be a second old. */
GPtrArray *ql_rotations_list(QlRotations *rotations, const char *log, guint64 own_inode,
                             bool afresh);

#endif
