/* mmquicklog's parameters, and what it needs of the rest of the configuration. */
#include "mmquicklog.h"
#include "module.h"
#include "params.h"

/* A relayed message is not split, so the seals of relays may take it this far past the size. */
#define RELAY_ALLOWANCE 600
#define DEFAULT_STREAM "rsyslog"

static const QlParam params[] = {
    {"mode", eCmdHdlrString, QL_SET_MODE},
    {"metronome", eCmdHdlrInt, QL_SET_METRONOME},
    {"checkpointevery", eCmdHdlrInt, QL_SET_CHECKPOINT_EVERY},
    {"enterprisenumber", eCmdHdlrInt, QL_SET_ENTERPRISE},
    {"messagesize", eCmdHdlrSize, QL_SET_MESSAGE_SIZE},
    {NULL},
};

static GArray *default_choices;
static char *default_state_dir;

static bool read_shared(struct nvlst *list, GArray *choices, char **state_dir, GError **error)
{
    return ql_param_state_dir(list, "", state_dir, error) &&
           ql_params_apply(list, "", params, choices, error);
}

rsRetVal ql_stream_action_read_module(struct nvlst *list)
{
    g_autoptr(GError) error = NULL;
    default_choices = ql_choices_new();
    return read_shared(list, default_choices, &default_state_dir, &error)
               ? RS_RET_OK
               : ql_module_refuse(error->message);
}

static char *read_stream_name(const QlStreamAction *stream_action, struct nvlst *list)
{
    char *name = ql_param_text(list, "stream");
    if (!name)
        name = stream_action->ruleset_name ? g_strdup(stream_action->ruleset_name)
                                           : ql_param_text(list, "name");
    return name ? name : g_strdup(DEFAULT_STREAM);
}

static const char *fault_in_action(struct nvlst *list)
{
    if (queueCnfParamsSet(list))
        return "messages would wait untagged in this action's queue; give the queue to the action "
               "that forwards them";
    return NULL;
}

bool ql_stream_action_read(QlStreamAction *stream_action, struct nvlst *list, GError **error)
{
    g_autoptr(GArray) choices = default_choices ? g_array_copy(default_choices) : ql_choices_new();
    stream_action->state_dir =
        g_strdup(default_state_dir ? default_state_dir : QL_DEFAULT_STATE_DIR);
    stream_action->ruleset_name = ql_param_text(list, "ruleset");
    stream_action->name = read_stream_name(stream_action, list);
    if (!read_shared(list, choices, &stream_action->state_dir, error))
        return false;
    const char *fault = fault_in_action(list);
    if (fault) {
        g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE, fault);
        return false;
    }
    stream_action->settings = ql_choices_settle(choices, error);
    return stream_action->settings &&
           ql_stream_check(stream_action->name, stream_action->settings, error);
}

/* Without a queue of its own, a ruleset's messages would go back into the main queue, which
 * discards them when it is full and is gone before the stream's last record. */
static char *fault_in_ruleset(const QlStreamAction *stream_action, const ruleset_t *ruleset)
{
    if (!ruleset)
        return g_strdup_printf("there is no ruleset '%s'", stream_action->ruleset_name);
    if (!ruleset->pQueue)
        return g_strdup_printf("give the ruleset '%s' queue.type=\"direct\", and its forwarding "
                               "action a queue",
                               stream_action->ruleset_name);
    return NULL;
}

static char *fault_in_size(const QlStreamAction *stream_action)
{
    gint64 needed = ql_settings_get(stream_action->settings, QL_SET_MESSAGE_SIZE) + RELAY_ALLOWANCE;
    if (glblGetMaxLine(loadConf) >= needed)
        return NULL;
    return g_strdup_printf("rsyslog would cut long messages after they are tagged; raise "
                           "maxMessageSize to %" G_GINT64_FORMAT ", or lower messageSize",
                           needed);
}

static char *fault_in_name(const QlStreamAction *stream_action, const GList *all)
{
    for (; all->data != stream_action; all = all->next) {
        const QlStreamAction *other = all->data;
        if (!g_str_equal(other->name, stream_action->name) ||
            !g_str_equal(other->state_dir, stream_action->state_dir))
            continue;
        if (!other->ruleset_name || !stream_action->ruleset_name)
            return g_strdup_printf("two actions would each forward only a part of the stream '%s'; "
                                   "give each a 'name' or 'stream' of its own",
                                   stream_action->name);
        if (g_ascii_strcasecmp(other->ruleset_name, stream_action->ruleset_name) != 0)
            return g_strdup_printf("the rulesets '%s' and '%s' would each get only a part of the "
                                   "stream '%s'; give each a stream of its own",
                                   other->ruleset_name, stream_action->ruleset_name,
                                   stream_action->name);
    }
    return NULL;
}

bool ql_stream_action_check(QlStreamAction *stream_action, const GList *all, GError **error)
{
    ruleset_t *ruleset = NULL;
    if (stream_action->ruleset_name &&
        rulesetGetRuleset(loadConf, &ruleset, (uchar *)stream_action->ruleset_name) != RS_RET_OK)
        ruleset = NULL;
    g_autofree char *fault =
        stream_action->ruleset_name ? fault_in_ruleset(stream_action, ruleset) : NULL;
    if (!fault)
        fault = fault_in_size(stream_action);
    if (!fault)
        fault = fault_in_name(stream_action, all);
    if (fault)
        g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE, fault);
    else if (ruleset)
        stream_action->ruleset = ruleset;
    else
        stream_action->route = ql_route_new(stream_action, error);
    return stream_action->ruleset || stream_action->route;
}
