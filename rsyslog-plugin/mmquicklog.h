#ifndef QL_RSYSLOG_MMQUICKLOG_H
#define QL_RSYSLOG_MMQUICKLOG_H

#include "daemon.h"

#include <action.h>
#include <wti.h>

typedef struct QlRoute QlRoute;
typedef rsRetVal (*QlSubmit)(action_t *action, wti_t *worker, smsg_t *message);

/* One action: a stream, and what forwards it. */
typedef struct {
    char *state_dir, *name, *ruleset_name; /* with no ruleset, it tags in place */
    QlSettings *settings;
    gint has_warned;
    QlSubmit long_way; /* rsyslog's own call of the action, if it has a shortcut */

    /* One of these is set once the configuration has passed its check. */
    ruleset_t *ruleset;
    QlRoute *route;
    QlStream *stream; /* NULL until the daemon has started, and if the check failed */
} QlStreamAction;

/* mmquicklog-config.c */

/* The module's parameters are the defaults of its actions. */
rsRetVal ql_stream_action_read_module(struct nvlst *list);
bool ql_stream_action_read(QlStreamAction *stream_action, struct nvlst *list, GError **error);
/* Once the whole configuration has been read: finds the way out. `all` has every action. */
bool ql_stream_action_check(QlStreamAction *stream_action, const GList *all, GError **error);

/* mmquicklog-fields.c */

/* What was read of one of the daemon's messages, into which it points. */
typedef struct {
    smsg_t *original;
    QlMessage message;
    struct syslogTime stamp; /* the time as it was written; its type is 0 if it cannot be sent so */
    bool is_local;
    bool is_shared; /* another thread may read it, as an input does to find repeated messages */
} QlIncoming;

/* Fails if the daemon's messages are not laid out as in the headers. */
rsRetVal ql_fields_init(void);
/* It has a terminator. */
QlText ql_message_input(const smsg_t *message);
void ql_incoming_read(QlIncoming *incoming, smsg_t *message);

/* mmquicklog-message.c */

rsRetVal ql_messages_init(void);
/* Whether this module has made the message. Any input can be given the module's name, so only
 * `by_name` can be fooled, but only it knows a message that has been through a disk queue. */
bool ql_message_is_own(const smsg_t *message, bool by_name);
/* Returns a new message, or NULL. `cause` is what was tagged, if anything. `scratch` is any
 * string. */
smsg_t *ql_outgoing_make(const QlOutgoing *outgoing, const QlIncoming *cause, GString *scratch);
/* Not if the cause's message is shared, or needs another time: rsyslog has no call to set one. */
bool ql_outgoing_is_applicable(const QlOutgoing *outgoing, const QlIncoming *cause);
/* Turns the cause's message into `outgoing`, after which neither may be read. */
void ql_outgoing_apply(const QlOutgoing *outgoing, const QlIncoming *cause, GString *scratch);

/* mmquicklog-script.c: for use while the configuration is checked. */

/* NULL if no ruleset has it. */
action_t *ql_script_action(const QlStreamAction *stream_action);
/* Returns the action's ruleset, or NULL. Adds the statement after the action, and that after each
 * block around it, from the inside out. Any of them may be NULL. */
ruleset_t *ql_script_locate(const QlStreamAction *stream_action, GPtrArray *continuations);
/* Whether these statements lead to an action of this module. */
bool ql_script_tags(const struct cnfstmt *statements);
/* Whether a message can go on in a ruleset that has called this one. */
bool ql_script_is_called(const ruleset_t *ruleset);
/* An earlier action's queue would share the message, and read it while it is being changed. This
 * turns on action.copyMsg for each action that can come before this one. It returns whether a
 * later action, such as mmanon, may change the message in its turn. */
bool ql_script_unshare(const QlStreamAction *stream_action);

/* mmquicklog-route.c: one thread at a time may use a route. */

rsRetVal ql_routes_init(void);
QlRoute *ql_route_new(const QlStreamAction *stream_action, GError **error);
bool ql_route_start(QlRoute *route, GError **error);
void ql_route_free(QlRoute *route);
/* Whether the original can go on to statements that ql_route_insert() does not reach. */
bool ql_route_is_called(const QlRoute *route);
/* Runs the actions directly after ours. With `is_last` they do not wait for a collector, since
 * rsyslog could not cancel that wait. */
void ql_route_send(QlRoute *route, smsg_t *message, bool is_last);
/* Runs those and all later statements of the ruleset, and frees the message. */
void ql_route_insert(QlRoute *route, smsg_t *made, bool is_last);

/* mmquicklog-shortcut.c */

void ql_shortcut_open(QlStreamAction *stream_action);

/* mmquicklog-time.c */

rsRetVal ql_stamps_init(void);
/* Returns it in microseconds, and clears its type if it cannot be sent as it is. */
gint64 ql_stamp_read(struct syslogTime *stamp);
struct syslogTime ql_stamp_in_utc(gint64 time);

/* mmquicklog-streams.c */

rsRetVal ql_stream_actions_init(void);
/* Has the action checked, and started with the daemon. */
void ql_stream_action_register(QlStreamAction *stream_action);
void ql_stream_action_free(QlStreamAction *stream_action);
rsRetVal ql_stream_actions_check(void);
bool ql_stream_actions_start(GError **error);
bool ql_daemon_is_stopping(void);

/* mmquicklog-sender.c */

/* What one thread needs to send. */
typedef struct {
    QlStreamAction *stream_action;
    QlOutbox *outbox;
    GString *scratch;
} QlSender;

QlSender *ql_sender_new(QlStreamAction *stream_action);
void ql_sender_tag(QlSender *sender, smsg_t *message);
void ql_sender_tick(QlSender *sender);
/* Closes the chain and sends that record, if the daemon is stopping. */
void ql_sender_close_at_stop(QlSender *sender);
void ql_sender_free(QlSender *sender);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSender, ql_sender_free)

#endif
