/* What rsyslog asks of every module. Each of ours has its own copy of this code and its state. */
#ifndef QL_RSYSLOG_MODULE_H
#define QL_RSYSLOG_MODULE_H

#include "daemon.h"

/* Any function. Whoever calls it knows its real type. */
typedef void (*QlFunction)(void);

typedef struct {
    const char *name;
    QlFunction function;
} QlEntryPoint;

typedef struct {
    const char *name;
    eModType_t type;
    const QlEntryPoint
        *entry_points; /* beyond the common ones, or in their place; the last is empty */
    rsRetVal (*init)(modInfo_t *info);
    bool (*start)(GError **error); /* once the daemon has forked and dropped its privileges */
} QlModule;

/* Each module defines this. */
extern const QlModule ql_module;
/* The daemon's registry of objects. */
extern obj_if_t ql_objects;

/* Fills in the interface of one of the daemon's core objects. Its version must be set. */
rsRetVal ql_module_use(const char *object, void *interface);
/* Whether the configuration that is being read has the module, so that it will be activated. */
bool ql_module_is_configured(void);
/* For an entry point that must exist and has nothing to do. */
rsRetVal ql_module_agree(void);

/* For the operator, while the daemon runs. */
void ql_module_report(const char *problem);
/* For the operator, with the place in the configuration. Returns the error code. */
rsRetVal ql_module_refuse(const char *reason);

#endif
