/* A destination's rows in `syslog-ng-ctl stats`. Main thread only. */
#ifndef QUICKLOG_COUNTERS_H
#define QUICKLOG_COUNTERS_H

#include <quicklog.h>

typedef struct QlCounters QlCounters;

/* The arguments must outlive the result. */
QlCounters *ql_counters_new(const QlOutput *output, const char *id, const char *instance);
void ql_counters_update(QlCounters *counters);
void ql_counters_free(QlCounters *counters);

#endif
