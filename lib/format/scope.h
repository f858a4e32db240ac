/* Which logs and which chains an auditor asks for. An export and an audit must agree on it. */
#ifndef QL_FORMAT_SCOPE_H
#define QL_FORMAT_SCOPE_H

#include "format/timeline.h"

/* A format, for the glob. */
#define QL_NO_SUCH_LOG "no log in the ledger matches '%s'; 'quicklog tree' lists the logs"

typedef struct {
    char *glob; /* NULL for every log */
    gint64 time;
} QlWindow;

/* An array of QlWindow. */
GArray *ql_windows_new(void);
void ql_windows_add(GArray *windows, const char *glob, gint64 time);
/* Where a log's window starts, or with NULL the one that has no glob. QL_NO_TIME if nowhere. */
gint64 ql_windows_find(const GArray *windows, const char *log);

/* Whether the glob fits the log's path or its last part. */
bool ql_glob_matches(const char *glob, const char *log);
bool ql_globs_match(const GPtrArray *globs, const char *log);

/* No entry of a chain is later than this, whatever an intruder has written since. `ended` is NULL
 * unless the ledger has its close, or says that it is lost. */
gint64 ql_chain_latest(const QlTimeline *timeline, const QlStamp *opened, const QlStamp *ended,
                       QlLane lane);

#endif
