/* The logs that the ledger lists. It is read when a log has no slot to tell of its past, and then
 * only as far as it has grown. Any thread may ask. */
#ifndef QL_WRITER_KNOWN_LOGS_H
#define QL_WRITER_KNOWN_LOGS_H

#include "state/dir.h"

typedef struct QlKnownLogs QlKnownLogs;

QlKnownLogs *ql_known_logs_new(const QlDir *dir);
void ql_known_logs_free(QlKnownLogs *known);

/* Gives the log's last chain, or zeros. False if part of the ledger could not be read. */
bool ql_known_logs_last_chain(QlKnownLogs *known, const char *log, QlId *chain);
/* Whether a file beside `log` has a name that belongs to a longer log. */
bool ql_known_logs_is_another(QlKnownLogs *known, const char *log, const char *file);
/* The name under which to seal `path`. A log whose directory has moved, and left a link, keeps the
 * name that it had. */
char *ql_known_logs_name(QlKnownLogs *known, const char *path);

#endif
