/* A crypto provider for omfile.
 *
 * omfile writes after the provider's hook, and never says how that went, so a full disk or a kill
 * would leave sealed lines torn, lost or doubled. But the hook may change the length of what is to
 * be written. This one takes every byte and leaves omfile none, and the library's writer puts the
 * same bytes in the same file. */
#include "lmcry.h"

#include "module.h"
#include "params.h"

static module_if_t modules = {.ifVersion = moduleCURR_IF_VERSION};

static rsRetVal construct(void *made)
{
    QlProvider *provider = g_new0(QlProvider, 1);
    provider->action.choices = ql_choices_new();
    provider->outputs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)ql_output_free);
    *(QlProvider **)made = provider;
    return RS_RET_OK;
}

static rsRetVal destruct(void *place)
{
    QlProvider *provider = g_steal_pointer((QlProvider **)place);
    g_hash_table_unref(provider->outputs);
    ql_action_clear(&provider->action);
    g_free(provider);
    return RS_RET_OK;
}

/* omfile loads a provider as a mere library. As if a module() statement had named it, it is also
 * told when the daemon starts, which is the time to check the state and to recover. */
static rsRetVal join_configuration(void)
{
    if (!ql_module_is_configured())
        modules.Load((uchar *)ql_module.name, 1, NULL);
    return ql_module_is_configured()
               ? RS_RET_OK
               : ql_module_refuse("put module(load=\"lmcry_quicklog\") before this action");
}

static rsRetVal configure(void *data, struct nvlst *list, int user)
{
    QlProvider *provider = data;
    g_autoptr(GError) error = NULL;
    if (user != CRYPROV_PARAMTYPE_REGULAR)
        return ql_module_refuse("a queue's files are not logs, and cannot be sealed; remove "
                                "queue.cry.provider, and give cry.provider to an omfile action");
    if (!ql_provider_read(provider, list, &error))
        return ql_module_refuse(error->message);
    rsRetVal result = join_configuration();
    if (result == RS_RET_OK)
        ql_action_register(&provider->action);
    return result;
}

/* After some errors omfile opens its file again without a close. */
static rsRetVal open_file(void *provider, uchar *path, void *place, char mode)
{
    QL_UNCANCELLABLE_SCOPE;
    QlOpenFile **file = place;
    if (mode != 'w' || !((QlProvider *)provider)->action.writer)
        return RS_RET_FILE_OPEN_ERROR;
    if (!*file)
        *file = ql_open_file_new(provider, (char *)path);
    return RS_RET_OK;
}

static rsRetVal take_bytes(void *file, uchar *bytes, size_t *length)
{
    QL_UNCANCELLABLE_SCOPE;
    ql_open_file_take(file, (char *)bytes, *length);
    *length = 0;
    return RS_RET_OK;
}

static rsRetVal close_file(void *file, off64_t offset G_GNUC_UNUSED)
{
    QL_UNCANCELLABLE_SCOPE;
    ql_open_file_free(file);
    return RS_RET_OK;
}

static void ignore_deletion(void *file G_GNUC_UNUSED, int wanted G_GNUC_UNUSED)
{
}

/* The interface's other functions serve queues alone. */
static rsRetVal provide(interface_t *wanted)
{
    cryprov_if_t *interface = (cryprov_if_t *)wanted;
    if (interface->ifVersion != cryprovCURR_IF_VERSION)
        return RS_RET_INTERFACE_NOT_SUPPORTED;
    interface->Construct = construct;
    interface->SetCnfParam = configure;
    interface->Destruct = destruct;
    interface->OnFileOpen = open_file;
    interface->Encrypt = take_bytes;
    interface->OnFileClose = close_file;
    interface->SetDeleteOnClose = ignore_deletion;
    return RS_RET_OK;
}

/* The module holds a reference to itself, since the configuration outlives its last action. */
static rsRetVal init(modInfo_t *info)
{
    uchar *name = (uchar *)ql_module.name;
    objInfo_t *class = NULL;
    rsRetVal result = ql_module_use("module", &modules);
    if (result == RS_RET_OK)
        result = modules.Use(__FILE__, info);
    if (result == RS_RET_OK)
        result = ql_objects.InfoConstruct(&class, name, 1, construct, destruct, provide, info);
    return result == RS_RET_OK ? ql_objects.RegisterObj(name, class) : result;
}

static const QlEntryPoint entry_points[] = {
    {"setModCnf", (QlFunction)ql_module_agree},
    {NULL},
};

const QlModule ql_module = {"lmcry_quicklog", eMOD_LIB, entry_points, init, ql_actions_start};
