/* It only adds values under .quicklog, which no stock format writes. The collector is held until
 * the parser is freed, and so remembers its gaps through a reload. */
#include "quicklog-checker.h"

#include "quicklog-arrival.h"
#include "quicklog-daemon.h"
#include "quicklog-message.h"
#include "quicklog-ticker.h"

#include <cfg.h>
#include <host-resolve.h>

#include <syslog.h>

#define DEFAULT_GAP_TIMEOUT 30

typedef struct {
    LogParser super;
    QlCheckerOptions options;
    QlCollector *collector;
    gboolean has_sibling; /* another parser has the same collector */
    NVHandle verdict, sender;
} Checker;

static void tick(LogPipe *pipe);
static const QlTickerCallbacks callbacks = {.tick = tick, .finish = tick};

static gboolean process(LogParser *parser, LogMessage **msg, const LogPathOptions *path_options,
                        const char *input G_GNUC_UNUSED, gsize length G_GNUC_UNUSED)
{
    Checker *self = (Checker *)parser;
    const char *sender = NULL;

    if (!self->collector) /* A threaded source, under --check-startup. */
        return FALSE;
    QlArrival arrival =
        ql_arrival_check(self->collector, self->has_sibling ? self : NULL, *msg, &sender);
    log_msg_make_writable(msg, path_options);
    log_msg_set_value(*msg, self->verdict, ql_arrival_name(arrival), -1);
    log_msg_set_value(*msg, self->sender, sender ? sender : "", -1);
    return TRUE;
}

static char *describe(const QlEvent *event)
{
    if (!event->host)
        return g_strdup(event->message);
    if (!event->stream)
        return g_strdup_printf("%s: %s", event->host, event->message);
    return g_strdup_printf("%s, stream %s: %s", event->host, event->stream, event->message);
}

static void send_event(Checker *self, const QlEvent *event)
{
    LogPipe *pipe = &self->super.super;
    LogMessage *msg = log_msg_new_local();
    g_autofree char *text = describe(event);
    gsize length;
    const char *host = resolve_sockaddr_to_hostname(
        &length, NULL, &log_pipe_get_config(pipe)->host_resolve_options);

    msg->pri = LOG_SYSLOG | (g_str_equal(event->kind, "resumed") ? LOG_NOTICE : LOG_WARNING);
    log_msg_set_value(msg, LM_V_HOST, host, (gssize)length);
    log_msg_set_value(msg, LM_V_PROGRAM, "quicklog-verify", -1);
    log_msg_set_value(msg, LM_V_MSGID, event->kind, -1);
    log_msg_set_value(msg, LM_V_MESSAGE, text, -1);
    log_msg_set_value(msg, self->verdict, "event", -1);
    log_msg_set_value(msg, self->sender, event->host ? event->host : "", -1);
    log_msg_set_value_by_name(msg, ".quicklog.event", event->kind, -1);
    log_msg_set_value_by_name(msg, ".quicklog.stream", event->stream ? event->stream : "", -1);
    ql_message_inject(pipe, msg, TRUE);
}

/* The running parsers that have this one's collector, itself included once it runs. */
static GPtrArray *family_of(const Checker *self)
{
    GPtrArray *family = ql_ticker_pipes(&callbacks);

    for (guint i = family->len; i-- > 0;) {
        if (((Checker *)family->pdata[i])->collector != self->collector)
            g_ptr_array_remove_index(family, i);
    }
    return family;
}

/* The eldest acts for all. Each path gets each event, since any may be the one for alerts. */
static void tick(LogPipe *pipe)
{
    Checker *self = (Checker *)pipe;
    g_autoptr(GPtrArray) family = family_of(self);

    if (family->pdata[0] != self)
        return;
    ql_collector_tick(self->collector);
    for (QlEvent *event; (event = ql_collector_take_event(self->collector)); ql_event_free(event)) {
        for (guint i = 0; i < family->len; i++)
            send_event(family->pdata[i], event);
    }
}

static void join(Checker *self)
{
    ql_ticker_add(&self->super.super, &callbacks);
    g_autoptr(GPtrArray) family = family_of(self);
    for (guint i = 0; i < family->len; i++)
        ((Checker *)family->pdata[i])->has_sibling = family->len > 1;
}

static gboolean init(LogPipe *pipe)
{
    Checker *self = (Checker *)pipe;
    const QlCheckerOptions *options = &self->options;
    g_autoptr(GError) error = NULL;

    ql_daemon_lend_privileges();
    QlCollector *collector =
        ql_collector_open(options->state_dir, options->gap_timeout, options->max_silence, &error);
    if (!collector && !ql_daemon_can_do_without(error))
        return ql_daemon_refuse(pipe, "quicklog-verify", error);
    g_clear_pointer(&self->collector, ql_collector_close);
    self->collector = collector;
    join(self);
    return log_parser_init_method(pipe);
}

static void destroy(LogPipe *pipe)
{
    Checker *self = (Checker *)pipe;

    ql_ticker_remove(pipe);
    g_clear_pointer(&self->collector, ql_collector_close);
    g_free(self->options.state_dir);
    log_parser_free_method(pipe);
}

static LogPipe *duplicate(LogPipe *pipe)
{
    const QlCheckerOptions *own = &((Checker *)pipe)->options;
    QlCheckerOptions *options;
    LogPipe *copy = ql_checker_new(log_pipe_get_config(pipe), &options);

    g_free(options->state_dir);
    *options = *own;
    options->state_dir = g_strdup(own->state_dir);
    return copy;
}

LogPipe *ql_checker_new(GlobalConfig *cfg, QlCheckerOptions **options)
{
    Checker *self = g_new0(Checker, 1);
    LogPipe *pipe = &self->super.super;

    ql_ticker_init_parser(&self->super, cfg, init, duplicate, destroy);
    self->super.process = process;
    self->options.state_dir = g_strdup(QL_DEFAULT_STATE_DIR);
    self->options.gap_timeout = DEFAULT_GAP_TIMEOUT;
    self->verdict = log_msg_get_value_handle(".quicklog.verdict");
    self->sender = log_msg_get_value_handle(".quicklog.sender");
    *options = &self->options;
    return pipe;
}
