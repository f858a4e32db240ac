#include "module.h"

typedef rsRetVal (*Query)(uchar *name, QlFunction *function);
typedef rsRetVal (*GetObjects)(obj_if_t *objects);

obj_if_t ql_objects = {.ifVersion = objCURR_IF_VERSION};
static bool is_configured;

rsRetVal ql_module_use(const char *object, void *interface)
{
    return ql_objects.UseObj(__FILE__, (uchar *)object, CORE_COMPONENT, interface);
}

bool ql_module_is_configured(void)
{
    return is_configured;
}

rsRetVal ql_module_agree(void)
{
    return RS_RET_OK;
}

void ql_module_report(const char *problem)
{
    g_autofree char *shown = ql_text_printable(problem);
    LogError(0, RS_RET_ERR, "%s: %s", ql_module.name, shown);
}

rsRetVal ql_module_refuse(const char *reason)
{
    parser_errmsg("%s: %s", ql_module.name, reason);
    return RS_RET_INVALID_PARAMS;
}

static rsRetVal get_id(const void **id)
{
    *id = &ql_module;
    return RS_RET_OK;
}

static rsRetVal get_type(eModType_t *type)
{
    *type = ql_module.type;
    return RS_RET_OK;
}

/* GLib cannot be unloaded. */
static rsRetVal get_keep_type(eModKeepType_t *type)
{
    *type = eMOD_KEEP;
    return RS_RET_OK;
}

static rsRetVal get_name(const char **name)
{
    *name = ql_module.name;
    return RS_RET_OK;
}

static rsRetVal begin_configuration(void **configuration, rsconf_t *whole G_GNUC_UNUSED)
{
    is_configured = true;
    *configuration = &is_configured;
    return RS_RET_OK;
}

/* Comes after the daemon has forked and dropped its privileges, and never under -N1. rsyslog would
 * run on after an error, and discard every message for these logs. */
static rsRetVal activate(void *configuration G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    if (ql_module.start(&error))
        return RS_RET_OK;
    g_autofree char *text = g_strconcat("cannot start: ", error->message, NULL);
    ql_module_report(text);
    exit(EXIT_FAILURE);
}

static rsRetVal decline_legacy_line(void)
{
    return RS_RET_CONFLINE_UNPROCESSED;
}

static rsRetVal check_feature(syslogFeature feature)
{
    return feature == sFEATURERepeatedMsgReduction ? RS_RET_OK : RS_RET_INCOMPATIBLE;
}

static const QlEntryPoint common[] = {
    {"modGetID", (QlFunction)get_id},
    {"getType", (QlFunction)get_type},
    {"getKeepType", (QlFunction)get_keep_type},
    {"getModCnfName", (QlFunction)get_name},
    {"beginCnfLoad", (QlFunction)begin_configuration},
    {"endCnfLoad", (QlFunction)ql_module_agree},
    {"checkCnf", (QlFunction)ql_module_agree},
    {"activateCnf", (QlFunction)activate},
    {"freeCnf", (QlFunction)ql_module_agree},
    {"modExit", (QlFunction)ql_module_agree},
    {"parseSelectorAct", (QlFunction)decline_legacy_line},
    {"isCompatibleWithFeature", (QlFunction)check_feature},
    {"dbgPrintInstInfo", (QlFunction)ql_module_agree},
    {NULL},
};

static QlFunction find(const QlEntryPoint *entry, const char *name)
{
    while (entry->name && !g_str_equal(entry->name, name))
        entry++;
    return entry->function;
}

static rsRetVal query(uchar *name, QlFunction *function)
{
    *function = find(ql_module.entry_points, (char *)name);
    if (!*function)
        *function = find(common, (char *)name);
    return *function ? RS_RET_OK : RS_RET_MODULE_ENTRY_POINT_NOT_FOUND;
}

QL_API rsRetVal modInit(int wanted, int *version, Query *ours, Query daemons, modInfo_t *info);

rsRetVal modInit(int wanted G_GNUC_UNUSED, int *version, Query *ours, Query daemons,
                 modInfo_t *info)
{
    *version = CURR_MOD_IF_VERSION;
    *ours = query;
    QlFunction get_objects = NULL;
    rsRetVal result = daemons((uchar *)"objGetObjInterface", &get_objects);
    if (result == RS_RET_OK)
        result = ((GetObjects)get_objects)(&ql_objects);
    return result == RS_RET_OK ? ql_module.init(info) : result;
}
