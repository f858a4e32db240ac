/* omquicklog's parameters. Those that omfile has too keep its names and meanings. */
#include "module.h"
#include "omquicklog.h"
#include "params.h"

#define DEFAULT_TEMPLATE "RSYSLOG_FileFormat"

static const QlParam params[] = {
    {"layout", eCmdHdlrString, QL_SET_LAYOUT},
    {"encrypt", eCmdHdlrString, QL_SET_CIPHER},
    {"chunklength", eCmdHdlrInt, QL_SET_CHUNK_LENGTH},
    {"createdirs", eCmdHdlrBinary, QL_SET_CREATE_DIRS},
    {"fileowner", eCmdHdlrUID, QL_SET_FILE_UID},
    {"fileownernum", eCmdHdlrInt, QL_SET_FILE_UID},
    {"filegroup", eCmdHdlrGID, QL_SET_FILE_GID},
    {"filegroupnum", eCmdHdlrInt, QL_SET_FILE_GID},
    {"filecreatemode", eCmdHdlrFileCreateMode, QL_SET_FILE_PERM},
    {"dirowner", eCmdHdlrUID, QL_SET_DIR_UID},
    {"dirownernum", eCmdHdlrInt, QL_SET_DIR_UID},
    {"dirgroup", eCmdHdlrGID, QL_SET_DIR_GID},
    {"dirgroupnum", eCmdHdlrInt, QL_SET_DIR_GID},
    {"dircreatemode", eCmdHdlrFileCreateMode, QL_SET_DIR_PERM},
    {NULL},
};

static QlFileAction *module_defaults(void)
{
    static QlFileAction defaults;
    if (!defaults.template) {
        defaults.template = g_strdup(DEFAULT_TEMPLATE);
        defaults.action.choices = ql_choices_new();
        ql_choices_add(defaults.action.choices, QL_SET_CREATE_DIRS, 1);
        ql_choices_add(defaults.action.choices, QL_SET_FILE_PERM, 0640);
        ql_choices_add(defaults.action.choices, QL_SET_KEEP_ACCESS, 1);
        ql_choices_add(defaults.action.choices, QL_SET_DEFER_WRITES, QL_DEFER_BUSY_OR_NEW);
    }
    return &defaults;
}

static bool read_shared(QlFileAction *self, struct nvlst *list, GError **error)
{
    char *template = ql_param_text(list, "template");
    if (template) {
        g_free(self->template);
        self->template = template;
    }
    gint64 drains;
    if (ql_param_number(list, "drainatstop", eCmdHdlrBinary, &drains))
        self->drains_at_stop = drains;
    QlAction *action = &self->action;
    return ql_params_apply_common(list, "", action->choices, &action->state_dir, error) &&
           ql_params_apply(list, "", params, action->choices, error);
}

rsRetVal ql_config_read_module(struct nvlst *list)
{
    g_autoptr(GError) error = NULL;
    return read_shared(module_defaults(), list, &error) ? RS_RET_OK
                                                        : ql_module_refuse(error->message);
}

/* rsyslog itself reports a template that does not exist. */
static bool lets_senders_choose_directory(char *name)
{
    const struct template *template = tplFind(loadConf, name, (int)strlen(name));
    const struct templateEntry *first = template ? template->pEntryRoot : NULL;
    return template &&
           !(first && first->eEntryType == CONSTANT && first->data.constant.pConstant[0] == '/');
}

static const char *fault_in_target(const QlFileAction *self)
{
    if (!self->file == !self->dynafile)
        return "give either 'file' or 'dynafile'";
    if (self->file && !g_path_is_absolute(self->file))
        return "parameter 'file' must be an absolute path";
    if (self->dynafile && lets_senders_choose_directory(self->dynafile))
        return "the template of 'dynafile' must start with a fixed, absolute directory, or a "
               "sender could choose any file";
    return NULL;
}

bool ql_config_read_action(QlFileAction *self, struct nvlst *list, GError **error)
{
    const QlFileAction *defaults = module_defaults();
    self->action.choices = g_array_copy(defaults->action.choices);
    self->action.state_dir = g_strdup(defaults->action.state_dir);
    self->template = g_strdup(defaults->template);
    self->file = ql_param_text(list, "file");
    self->dynafile = ql_param_text(list, "dynafile");
    /* One sender's path must not stall the logs of all. */
    ql_choices_add(self->action.choices, QL_SET_SKIP_BAD_PATHS, self->dynafile != NULL);
    self->drains_at_stop = defaults->drains_at_stop;
    gint64 retries;
    self->retries_for_ever =
        ql_param_number(list, "action.resumeretrycount", eCmdHdlrInt, &retries) && retries == -1;
    if (!read_shared(self, list, error) || !ql_choices_check(self->action.choices, error))
        return false;
    const char *fault = fault_in_target(self);
    if (fault)
        g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE, fault);
    return !fault;
}
