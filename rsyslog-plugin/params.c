#include "params.h"

typedef struct {
    QlSetting setting;
    gint64 value;
} Choice;

static const QlParam common[] = {
    {"mode", eCmdHdlrString, QL_SET_MODE},
    {"mac", eCmdHdlrString, QL_SET_MAC},
    {"counter", eCmdHdlrString, QL_SET_COUNTER},
    {"signature", eCmdHdlrString, QL_SET_SIGNATURE},
    {"signdelay", eCmdHdlrInt, QL_SET_SIGN_DELAY},
    {"metronome", eCmdHdlrInt, QL_SET_METRONOME},
    {"checkpointevery", eCmdHdlrInt, QL_SET_CHECKPOINT_EVERY},
    {"fsyncinterval", eCmdHdlrInt, QL_SET_FSYNC_INTERVAL},
    {"backlog", eCmdHdlrInt, QL_SET_BACKLOG},
    {NULL},
};

typedef enum { ABSENT, UNSOUND, GIVEN } Presence;

/* Gives `text` for eCmdHdlrString, and `number` for any other type. */
static Presence look_up(struct nvlst *list, const char *name, ecslCmdHdrlType type, gint64 *number,
                        char **text)
{
    struct cnfparamdescr description = {name, type, 0};
    struct cnfparamblk block = {CNFPARAMBLK_VERSION, 1, &description};
    struct cnfparamvals *values = nvlstGetParams(list, &block, NULL);
    if (!values)
        return UNSOUND;
    Presence presence = values->bUsed ? GIVEN : ABSENT;
    if (presence == GIVEN && type == eCmdHdlrString)
        *text = g_strndup((char *)es_getBufAddr(values->val.d.estr), es_strlen(values->val.d.estr));
    else if (presence == GIVEN)
        *number = values->val.d.n;
    cnfparamvalsDestruct(values, &block);
    return presence;
}

bool ql_param_number(struct nvlst *list, const char *name, ecslCmdHdrlType type, gint64 *value)
{
    g_autofree char *text = NULL;
    return look_up(list, name, type, value, &text) == GIVEN;
}

char *ql_param_text(struct nvlst *list, const char *name)
{
    gint64 number;
    char *text = NULL;
    look_up(list, name, eCmdHdlrString, &number, &text);
    return text;
}

static bool apply(struct nvlst *list, const char *name, const QlParam *param, GArray *choices,
                  GError **error)
{
    gint64 value = 0;
    g_autofree char *word = NULL;
    Presence presence = look_up(list, name, param->type, &value, &word);
    if (presence == ABSENT)
        return true;
    if (presence == UNSOUND) {
        g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE, "its value cannot be used");
        return false;
    }
    g_autoptr(QlSettings) trial = ql_settings_new();
    if (!(word ? ql_settings_set_word(trial, param->setting, word, error)
               : ql_settings_set(trial, param->setting, value, error)))
        return false;
    ql_choices_add(choices, param->setting, ql_settings_get(trial, param->setting));
    return true;
}

bool ql_params_apply(struct nvlst *list, const char *prefix, const QlParam *params, GArray *choices,
                     GError **error)
{
    for (const QlParam *param = params; param->name; param++) {
        g_autofree char *name = g_strconcat(prefix, param->name, NULL);
        if (!apply(list, name, param, choices, error)) {
            g_prefix_error(error, "parameter '%s': ", name);
            return false;
        }
    }
    return true;
}

bool ql_param_state_dir(struct nvlst *list, const char *prefix, char **state_dir, GError **error)
{
    g_autofree char *name = g_strconcat(prefix, "statedir", NULL);
    char *given = ql_param_text(list, name);
    if (given) {
        g_free(*state_dir);
        *state_dir = given;
    }
    if (!given || g_path_is_absolute(given))
        return true;
    g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "parameter '%s' must be an absolute path", name);
    return false;
}

bool ql_params_apply_common(struct nvlst *list, const char *prefix, GArray *choices,
                            char **state_dir, GError **error)
{
    return ql_param_state_dir(list, prefix, state_dir, error) &&
           ql_params_apply(list, prefix, common, choices, error);
}

GArray *ql_choices_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Choice));
}

void ql_choices_add(GArray *choices, QlSetting setting, gint64 value)
{
    Choice choice = {setting, value};
    g_array_append_val(choices, choice);
}

QlSettings *ql_choices_settle(const GArray *choices, GError **error)
{
    g_autoptr(QlSettings) settings = ql_settings_new();
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        if (!ql_settings_set(settings, choice->setting, choice->value, error))
            return NULL;
    }
    return ql_settings_check(settings, error) ? g_steal_pointer(&settings) : NULL;
}

bool ql_choices_check(const GArray *choices, GError **error)
{
    g_autoptr(QlSettings) settings = ql_choices_settle(choices, error);
    return settings != NULL;
}
