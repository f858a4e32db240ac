/* What the auditor asks of a host's evidence. */
#ifndef QL_PROVE_DEMANDS_H
#define QL_PROVE_DEMANDS_H

#include "format/key.h"
#include "format/scope.h"

typedef struct {
    const QlKey *key;
    bool is_named; /* the auditor, and not the evidence, gave the key its host and installation */
    const GArray *windows;
    GHashTable *accepted; /* a set of ids */
    const char *challenge;
    gint64 max_age, max_silence; /* 0 for the default */
    bool is_recent;              /* see ql_audit_set_recent() */
} QlDemands;

/* The start of the longest window; QL_NO_TIME unless every log has one. */
static inline gint64 ql_demands_earliest(const QlDemands *demands)
{
    gint64 earliest = ql_windows_find(demands->windows, NULL);
    for (guint i = 0; i < demands->windows->len; i++)
        earliest = MIN(earliest, g_array_index(demands->windows, QlWindow, i).time);
    return earliest;
}

#endif
