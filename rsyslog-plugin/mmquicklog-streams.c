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
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

typedef guint (*Call)(QlStream *stream, QlOutbox *outbox);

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

/* With no message, gives what `call` has. */
static guint collect(QlSender *sender, const QlIncoming *incoming, Call call)
{
    QL_UNCANCELLABLE_SCOPE;
    QlStream *stream = sender->uplink->stream;
    if (incoming)
        return ql_stream_tag(stream, &incoming->message, incoming->is_local, sender->outbox);
    guint count = stream ? call(stream, sender->outbox) : 0;
    for (char *problem; stream && (problem = ql_stream_take_problem(stream)); g_free(problem))
        ql_module_report(problem);
    return count;
}

static void take_turn(void)
{
    for (int busy = pthread_mutex_trylock(&turn); busy;) {
        pthread_testcancel();
        struct timespec limit = {.tv_sec = time(NULL) + 2};
        busy = pthread_mutex_timedlock(&turn, &limit);
    }
}

static void end_turn(void *unused G_GNUC_UNUSED)
{
    pthread_mutex_unlock(&turn);
}

/* Threads take turns, or messages could overtake the record that opens their chain. The ruleset may
 * wait for its collector, so rsyslog must be free to cancel a thread in its turn or before it. */
static void send_in_turn(QlSender *sender, const QlIncoming *incoming, Call call)
{
    take_turn();
    pthread_cleanup_push(end_turn, NULL);
    guint count = collect(sender, incoming, call);
    for (guint i = 0; i < count; i++)
        ql_outgoing_submit(ql_outbox_get(sender->outbox, i), incoming, sender->uplink->ruleset,
                           sender->scratch);
    pthread_cleanup_pop(1);
}

void ql_sender_tag(QlSender *sender, const QlIncoming *incoming)
{
    send_in_turn(sender, incoming, NULL);
}

void ql_sender_close_at_stop(QlSender *sender)
{
    if (globals.GetGlobalInputTermState())
        send_in_turn(sender, NULL, ql_stream_stop);
}

static void tick_all(void)
{
    for (GList *link = uplinks; link; link = link->next) {
        g_autoptr(QlSender) sender = ql_sender_new(link->data);
        send_in_turn(sender, NULL, ql_stream_tick);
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
