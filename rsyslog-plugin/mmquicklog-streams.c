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
static GList *uplinks;

rsRetVal ql_uplinks_init(void)
{
    rsRetVal result = ql_module_use("glbl", &globals);
    return result == RS_RET_OK ? ql_module_use("ruleset", &rulesets) : result;
}

void ql_uplink_enlist(QlUplink *uplink)
{
    uplinks = g_list_append(uplinks, uplink);
}

void ql_uplink_free(QlUplink *uplink)
{
    uplinks = g_list_remove(uplinks, uplink);
    g_clear_pointer(&uplink->stream, ql_stream_close);
    g_clear_pointer(&uplink->settings, ql_settings_free);
    g_free(uplink->state_dir);
    g_free(uplink->name);
    g_free(uplink->ruleset_name);
    g_free(uplink);
}

/* As with a bad parameter, rsyslog runs on without an action that fails this. */
rsRetVal ql_uplinks_check(void)
{
    for (GList *link = uplinks; link; link = link->next) {
        g_autoptr(GError) error = NULL;
        if (!ql_uplink_check(link->data, uplinks, &error))
            ql_module_report(error->message);
    }
    return RS_RET_OK;
}

QlSender *ql_sender_new(QlUplink *uplink)
{
    QlSender *sender = g_new(QlSender, 1);
    *sender = (QlSender){uplink, ql_outbox_new(), g_string_new(NULL)};
    return sender;
}

void ql_sender_free(QlSender *sender)
{
    ql_outbox_free(sender->outbox);
    g_string_free(sender->scratch, TRUE);
    g_free(sender);
}

/* The ruleset may wait for its collector, so rsyslog must be free to cancel the thread here. */
static void submit(QlSender *sender, guint count, const QlIncoming *cause)
{
    for (guint i = 0; i < count; i++)
        ql_outgoing_submit(ql_outbox_get(sender->outbox, i), cause, sender->uplink->ruleset,
                           sender->scratch);
}

static guint tag(QlSender *sender, const QlIncoming *incoming)
{
    QL_UNCANCELLABLE_SCOPE;
    return ql_stream_tag(sender->uplink->stream, &incoming->message, incoming->is_local,
                         sender->outbox);
}

void ql_sender_tag(QlSender *sender, const QlIncoming *incoming)
{
    submit(sender, tag(sender, incoming), incoming);
}

static guint collect(QlSender *sender, guint (*call)(QlStream *, QlOutbox *))
{
    QL_UNCANCELLABLE_SCOPE;
    QlStream *stream = sender->uplink->stream;
    guint count = stream ? call(stream, sender->outbox) : 0;
    for (char *problem; stream && (problem = ql_stream_take_problem(stream)); g_free(problem))
        ql_module_report(problem);
    return count;
}

void ql_sender_close_at_stop(QlSender *sender)
{
    if (globals.GetGlobalInputTermState())
        submit(sender, collect(sender, ql_stream_stop), NULL);
}

static void tick_all(void)
{
    for (GList *link = uplinks; link; link = link->next) {
        g_autoptr(QlSender) sender = ql_sender_new(link->data);
        submit(sender, collect(sender, ql_stream_tick), NULL);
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
    for (unsigned waits = 0; !globals.GetGlobalInputTermState(); waits++) {
        if (waits % WAITS_FOR_TICK == 0)
            tick_all();
        poll(NULL, 0, WAIT_MILLISECONDS);
    }
    tick_all();
    return RS_RET_OK;
}

/* rsyslog runs the thread as it does an input's, and so at a stop waits for it before it ends any
 * queue. */
bool ql_uplinks_start(GError **error)
{
    for (GList *link = uplinks; link; link = link->next) {
        QlUplink *uplink = link->data;
        if (uplink->ruleset && !(uplink->stream = ql_stream_open(uplink->state_dir, uplink->name,
                                                                 uplink->settings, error)))
            return false;
    }
    if (!uplinks || thrdCreate(keep_time, NULL, false, (uchar *)ql_module.name) == RS_RET_OK)
        return true;
    g_set_error_literal(error, QL_ERROR, QL_ERROR_IO, "there is no memory for its thread");
    return false;
}
