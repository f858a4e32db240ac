#ifndef QL_RSYSLOG_MMQUICKLOG_H
#define QL_RSYSLOG_MMQUICKLOG_H

#include "daemon.h"

/* One action: a stream, and the ruleset that forwards it. */
typedef struct {
    char *state_dir, *name, *ruleset_name;
    QlSettings *settings;
    gint has_warned;

    ruleset_t *ruleset; /* NULL until the configuration has been checked, and if that failed */
    QlStream *stream;   /* NULL until the daemon has started, and if there is no ruleset */
} QlUplink;

/* mmquicklog-config.c */

/* The module's parameters are the defaults of its actions. */
rsRetVal ql_uplink_read_module(struct nvlst *list);
bool ql_uplink_read(QlUplink *uplink, struct nvlst *list, GError **error);
/* Once the whole configuration has been read: finds the ruleset. `all` has every action. */
bool ql_uplink_check(QlUplink *uplink, const GList *all, GError **error);

/* mmquicklog-message.c */

/* What was read of one of the daemon's messages, into which it points. */
typedef struct {
    QlMessage message;
    struct syslogTime stamp; /* the time as it was written; its type is 0 if it cannot be sent so */
    bool is_local;
} QlIncoming;

rsRetVal ql_messages_init(void);
/* Returns false for a message that this module has made. */
bool ql_incoming_read(QlIncoming *incoming, smsg_t *message);
/* Gives the ruleset a new message. `cause` is what was tagged, if anything. `scratch` is any
 * string. */
void ql_outgoing_submit(const QlOutgoing *outgoing, const QlIncoming *cause, ruleset_t *ruleset,
                        GString *scratch);

/* mmquicklog-time.c */

rsRetVal ql_stamps_init(void);
/* Returns the message's time in microseconds. */
gint64 ql_stamp_read(struct syslogTime *stamp, smsg_t *message);
struct syslogTime ql_stamp_in_utc(gint64 time);

/* mmquicklog-streams.c */

/* What one thread needs to send. */
typedef struct {
    QlUplink *uplink;
    QlOutbox *outbox;
    GString *scratch;
} QlSender;

rsRetVal ql_uplinks_init(void);
/* Has the action checked, and started with the daemon. */
void ql_uplink_enlist(QlUplink *uplink);
void ql_uplink_free(QlUplink *uplink);
rsRetVal ql_uplinks_check(void);
bool ql_uplinks_start(GError **error);

QlSender *ql_sender_new(QlUplink *uplink);
void ql_sender_tag(QlSender *sender, const QlIncoming *incoming);
/* Closes the chain and sends that record, if the daemon is stopping. */
void ql_sender_close_at_stop(QlSender *sender);
void ql_sender_free(QlSender *sender);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSender, ql_sender_free)

#endif
