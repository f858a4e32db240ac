#ifndef QL_RSYSLOG_OMQUICKLOG_H
#define QL_RSYSLOG_OMQUICKLOG_H

#include "action.h"

typedef struct QlCounters QlCounters;

typedef struct {
    QlAction action;
    char *template;
    char *file, *dynafile; /* one of them */
    bool retries_for_ever; /* so rsyslog keeps what a suspended action has not been offered */
    bool drains_at_stop;
    gint has_warned;
    QlCounters *counters;
} QlFileAction;

/* omquicklog-config.c */

/* The module's parameters are the defaults of its actions. */
rsRetVal ql_config_read_module(struct nvlst *list);
bool ql_config_read_action(QlFileAction *self, struct nvlst *list, GError **error);

/* omquicklog-counters.c */

rsRetVal ql_counters_init(void);
/* For impstats. NULL if the daemon has no memory for them. */
QlCounters *ql_counters_new(const char *name);
void ql_counters_update(QlCounters *counters, const QlOutput *output);
void ql_counters_free(QlCounters *counters);

#endif
