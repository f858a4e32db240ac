/* Serves the library's writers on the daemon's main thread: lends them its capabilities, logs
 * their problems, acknowledges their tickets, and tells them of rotations. */
#ifndef QUICKLOG_WRITERS_H
#define QUICKLOG_WRITERS_H

#include "quicklog-counters.h"

#include <quicklog.h>

/* Each open needs its close. Destinations with one state directory share a writer. */
QlWriter *ql_writers_open(const char *state_dir, GError **error);
void ql_writers_close(QlWriter *writer);

/* Keeps counters up to date, while any writer is open. */
void ql_writers_watch(QlCounters *counters);
void ql_writers_unwatch(QlCounters *counters);

#endif
