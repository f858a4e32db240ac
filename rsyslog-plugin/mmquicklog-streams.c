/* The life of the actions' streams, and the thread that keeps their metronomes. */
#include "mmquicklog.h"
#include "module.h"

#include <poll.h>

/* A stop's signal can come just before a wait, and rsyslog allows a second. */
#define WAIT_MILLISECONDS 250
#define WAITS_FOR_TICK 4
#define START_MILLISECONDS 10

static glbl_if_t globals = {.ifVersion = glblCURR_IF_VERSION};
static ruleset_if_t rulesets = {.ifVersion = rulesetCURR_IF_VERSION};
/* It does not change while the thread runs. */
static GList *stream_actions;

rsRetVal ql_stream_actions_init(void)
{
    rsRetVal result = ql_module_use("glbl", &globals);
    return result == RS_RET_OK ? ql_module_use("ruleset", &rulesets) : result;
}

void ql_stream_action_register(QlStreamAction *stream_action)
{
    stream_actions = g_list_append(stream_actions, stream_action);
}

void ql_stream_action_free(QlStreamAction *stream_action)
{
    stream_actions = g_list_remove(stream_actions, stream_action);
    g_clear_pointer(&stream_action->stream, ql_stream_close);
    g_clear_pointer(&stream_action->route, ql_route_free);
    g_clear_pointer(&stream_action->settings, ql_settings_free);
    g_free(stream_action->state_dir);
    g_free(stream_action->name);
    g_free(stream_action->ruleset_name);
    g_free(stream_action);
}

/* As with a bad parameter, rsyslog runs on without an action that fails this. */
rsRetVal ql_stream_actions_check(void)
{
    for (GList *link = stream_actions; link; link = link->next) {
        g_autoptr(GError) error = NULL;
        if (ql_stream_action_check(link->data, stream_actions, &error))
            ql_shortcut_open(link->data);
        else
            ql_module_report(error->message);
    }
    return RS_RET_OK;
}

bool ql_daemon_is_stopping(void)
{
    return globals.GetGlobalInputTermState();
}

static void tick_all(void)
{
    for (GList *link = stream_actions; link; link = link->next) {
        g_autoptr(QlSender) sender = ql_sender_new(link->data);
        ql_sender_tick(sender);
        ql_sender_close_at_stop(sender);
    }
}

/* rsyslog starts its main queue after all others, and after it has activated its modules. */
static bool are_queues_running(void)
{
    const qqueue_t *main_queue = rulesets.GetRulesetQueue(&(ruleset_t){.pQueue = NULL});
    return main_queue && __atomic_load_n(&main_queue->bQueueStarted, __ATOMIC_ACQUIRE);
}

static rsRetVal keep_time(thrdInfo_t *thread G_GNUC_UNUSED)
{
    while (!are_queues_running())
        poll(NULL, 0, START_MILLISECONDS);
    for (unsigned waits = 0; !ql_daemon_is_stopping(); waits++) {
        if (waits % WAITS_FOR_TICK == 0)
            tick_all();
        poll(NULL, 0, WAIT_MILLISECONDS);
    }
    tick_all();
    return RS_RET_OK;
}

/* rsyslog runs the thread as it does an input's, and so at a stop waits for it before it ends any
 * queue. */
bool ql_stream_actions_start(GError **error)
{
    for (GList *link = stream_actions; link; link = link->next) {
        QlStreamAction *stream_action = link->data;
        if (stream_action->route && !ql_route_start(stream_action->route, error))
            return false;
        if ((stream_action->ruleset || stream_action->route) &&
            !(stream_action->stream = ql_stream_open(stream_action->state_dir, stream_action->name,
                                                     stream_action->settings, error)))
            return false;
    }
    if (!stream_actions || thrdCreate(keep_time, NULL, false, (uchar *)ql_module.name) == RS_RET_OK)
        return true;
    g_set_error_literal(error, QL_ERROR, QL_ERROR_IO, "there is no memory for its thread");
    return false;
}
