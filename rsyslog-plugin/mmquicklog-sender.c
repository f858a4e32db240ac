/* Tags and sends, one thread at a time. */
#include "mmquicklog.h"
#include "module.h"

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

typedef guint (*Call)(QlStream *stream, QlOutbox *outbox);

QlSender *ql_sender_new(QlStreamAction *stream_action)
{
    QlSender *sender = g_new(QlSender, 1);
    *sender = (QlSender){stream_action, ql_outbox_new(), g_string_new(NULL)};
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
    QlStream *stream = sender->stream_action->stream;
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

static void send_new(QlSender *sender, const QlOutgoing *outgoing, const QlIncoming *cause,
                     bool is_last)
{
    smsg_t *made = ql_outgoing_make(outgoing, cause, sender->scratch);
    if (made && sender->stream_action->route) {
        ql_route_insert(sender->stream_action->route, made, is_last);
    } else if (made) {
        MsgSetRuleset(made, sender->stream_action->ruleset);
        submitMsg2(made);
    }
}

/* rsyslog itself takes the original on to the later statements, so a copy must not go there. */
static void send_copy(QlSender *sender, const QlOutgoing *outgoing, const QlIncoming *cause)
{
    smsg_t *copy = ql_outgoing_make(outgoing, cause, sender->scratch);
    if (copy) {
        ql_route_send(sender->stream_action->route, copy, false);
        msgDestruct(&copy);
    }
}

static void send_in_place(QlSender *sender, const QlOutgoing *outgoing, const QlIncoming *cause)
{
    ql_outgoing_apply(outgoing, cause, sender->scratch);
    ql_route_send(sender->stream_action->route, cause->original, false);
}

/* In a ruleset that is called the original is not split, or the caller's rules would get only its
 * last part. */
static bool keeps_original(const QlRoute *route, const QlOutgoing *outgoing,
                           const QlIncoming *cause)
{
    return (outgoing->part && ql_route_is_called(route)) ||
           !ql_outgoing_is_applicable(outgoing, cause);
}

/* The original becomes the last of what its tagging gave, since the others point into it. */
static void send_all(QlSender *sender, const QlIncoming *incoming, Call call)
{
    const QlRoute *route = sender->stream_action->route;
    guint count = collect(sender, incoming, call);
    for (guint i = 0; i < count; i++) {
        const QlOutgoing *outgoing = ql_outbox_get(sender->outbox, i);
        bool is_in_place = route && incoming && !outgoing->is_control;
        if (is_in_place && keeps_original(route, outgoing, incoming))
            send_copy(sender, outgoing, incoming);
        else if (is_in_place && i == count - 1)
            send_in_place(sender, outgoing, incoming);
        else
            send_new(sender, outgoing, incoming, call == ql_stream_stop);
    }
}

/* Threads take turns, or messages could overtake the record that opens their chain. An action may
 * wait for its collector, so rsyslog must be free to cancel a thread in its turn or before it. */
static void send_in_turn(QlSender *sender, const QlIncoming *incoming, Call call)
{
    take_turn();
    pthread_cleanup_push(end_turn, NULL);
    send_all(sender, incoming, call);
    pthread_cleanup_pop(1);
}

static void warn_of_loop(QlStreamAction *stream_action)
{
    if (!g_atomic_int_compare_and_exchange(&stream_action->has_warned, FALSE, TRUE))
        return;
    g_autofree char *text =
        g_strdup_printf("the action for stream '%s' is getting messages that mmquicklog has made, "
                        "and ignores them; keep the action out of the rulesets that forward",
                        stream_action->name);
    ql_module_report(text);
}

void ql_sender_tag(QlSender *sender, smsg_t *message)
{
    QlIncoming incoming;
    if (!sender->stream_action->stream)
        return;
    if (ql_message_is_own(message, !sender->stream_action->route)) {
        warn_of_loop(sender->stream_action);
        return;
    }
    ql_incoming_read(&incoming, message);
    send_in_turn(sender, &incoming, NULL);
}

void ql_sender_tick(QlSender *sender)
{
    send_in_turn(sender, NULL, ql_stream_tick);
}

void ql_sender_close_at_stop(QlSender *sender)
{
    if (ql_daemon_is_stopping())
        send_in_turn(sender, NULL, ql_stream_stop);
}
