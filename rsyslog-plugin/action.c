#include "action.h"

#include "module.h"
#include "params.h"

#include <poll.h>

#define POLL_MILLISECONDS 250

static GMutex mutex;
static GList *actions;
static GThread *poller;

/* A ticket only keeps its message from being dropped, so nothing is owed for it. */
static void poll_action(QlAction *action)
{
    for (char *problem; (problem = ql_writer_take_problem(action->writer)); g_free(problem))
        ql_module_report(problem);
    while (ql_writer_take_ticket(action->writer))
        continue;
    if (action->poll)
        action->poll(action);
}

static bool poll_actions(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    for (GList *link = actions; link; link = link->next)
        poll_action(link->data);
    return actions != NULL;
}

static gpointer run_poller(gpointer data)
{
    while (poll_actions())
        poll(NULL, 0, POLL_MILLISECONDS);
    return data;
}

void ql_action_register(QlAction *action)
{
    actions = g_list_prepend(actions, action);
}

static bool start(QlAction *action, GError **error)
{
    g_autoptr(QlSettings) settings = ql_choices_settle(action->choices, error);
    const char *state_dir = action->state_dir ? action->state_dir : QL_DEFAULT_STATE_DIR;
    action->writer = settings ? ql_writer_open(state_dir, error) : NULL;
    if (!action->writer)
        return false;
    ql_writer_set_daemon(action->writer);
    action->output = ql_output_new(action->writer, settings);
    return ql_writer_check(action->writer, settings, error);
}

bool ql_actions_start(GError **error)
{
    for (GList *link = actions; link; link = link->next)
        if (!start(link->data, error))
            return false;
    return !actions || (poller = ql_thread_start("quicklog", run_poller, NULL, error));
}

static void stop(QlAction *action)
{
    g_autoptr(GError) error = NULL;
    poll_action(action);
    ql_output_free(action->output);
    if (!ql_writer_close(action->writer, NULL, &error))
        ql_module_report(error->message);
}

/* The poller ends by itself once there is no action. Waiting for it would slow every stop, and the
 * module's code is never unloaded. */
void ql_action_clear(QlAction *action)
{
    g_mutex_lock(&mutex);
    actions = g_list_remove(actions, action);
    g_mutex_unlock(&mutex);
    if (!actions)
        g_clear_pointer(&poller, g_thread_unref);
    if (action->writer)
        stop(action);
    g_array_unref(action->choices);
    g_free(action->state_dir);
}
