/* The provider's parameters, and those of omfile that it cannot work with. */
#include "lmcry.h"
#include "params.h"

static const struct {
    const char *name;
    ecslCmdHdrlType type;
    bool wanted;
    const char *reason;
} conflicts[] = {
    {"ziplevel", eCmdHdlrInt, false,
     "zipLevel would have it seal compressed bytes, not lines; let logrotate compress"},
    {"asyncwriting", eCmdHdlrBinary, false,
     "with asyncWriting=\"on\" lines would wait unsealed in omfile's buffers; remove it"},
    {"flushontxend", eCmdHdlrBinary, true,
     "with flushOnTXEnd=\"off\" lines would wait unsealed in omfile's buffer; remove it"},
    {"rotation.sizelimit", eCmdHdlrSize, false,
     "rotation.sizeLimit would not see the sealed lines, since omfile counts only what it writes "
     "itself; use logrotate's size"},
};

/* rsyslog goes on without a parameter that nobody knows, which here would mean in the clear. */
static bool check_no_cipher(struct nvlst *list, GError **error)
{
    g_autofree char *cipher = ql_param_text(list, "cry.encrypt");
    if (!cipher || g_str_equal(cipher, "none"))
        return true;
    g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE,
                        "cry.encrypt would make the lines longer, and this provider stores the "
                        "very bytes that omfile would; use omquicklog");
    return false;
}

bool ql_provider_read(QlProvider *provider, struct nvlst *list, GError **error)
{
    if (!check_no_cipher(list, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++) {
        gint64 value;
        if (ql_param_number(list, conflicts[i].name, conflicts[i].type, &value) &&
            (value != 0) != conflicts[i].wanted) {
            g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE, conflicts[i].reason);
            return false;
        }
    }
    QlAction *action = &provider->action;
    gint64 create_dirs;
    if (!ql_param_number(list, "createdirs", eCmdHdlrBinary, &create_dirs))
        create_dirs = 1;
    ql_choices_add(action->choices, QL_SET_CREATE_DIRS, create_dirs);
    ql_choices_add(action->choices, QL_SET_KEEP_ACCESS, 1);
    /* With sync="on", omfile's sync must find the lines in the file. */
    gint64 syncs;
    if (!ql_param_number(list, "sync", eCmdHdlrBinary, &syncs) || !syncs)
        ql_choices_add(action->choices, QL_SET_DEFER_WRITES, QL_DEFER_BUSY_OR_NEW);
    return ql_params_apply_common(list, "cry.", action->choices, &action->state_dir, error) &&
           ql_choices_check(action->choices, error);
}
