/* An audit of a collector's files, from start to end. */
#ifndef QL_AUDIT_STREAM_STREAM_AUDIT_H
#define QL_AUDIT_STREAM_STREAM_AUDIT_H

#include "quicklog.h"

/* Returns NULL with an error. */
QlReport *ql_stream_audit_run(const QlAudit *audit, GError **error);

#endif
