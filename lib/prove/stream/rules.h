/* What an audit of streams is asked to prove, and who hears how that goes. */
#ifndef QL_PROVE_STREAM_RULES_H
#define QL_PROVE_STREAM_RULES_H

#include "prove/stream/checks.h"

/* Time for a daemon to start again, and for two clocks to differ. */
#define QL_GRACE_SECONDS 300

/* Nothing that it does can bear on a verdict. Each function may be NULL. */
typedef struct {
    gpointer data;
    /* A reading starts, and all that was told before is void, with its losses. */
    void (*restart)(gpointer data);
    void (*tell)(gpointer data, const QlStreamEvent *event);
    /* Hears of each line, or piece of a very long one, before it is checked. */
    void (*read)(gpointer data, QlSpan text, QlWhere where);
    /* Then hears of it again if it is a message. */
    void (*checked)(gpointer data, const QlSenders *senders, const QlMessage *message,
                    const QlMessageCheck *checked);
    /* Hears of each interval that is right. */
    void (*proven)(gpointer data, const QlReceivedChain *chain, const QlSettled *settled);
} QlStreamObserver;

typedef struct {
    const QlKey *key;
    gint64 since, until;  /* `since` may be QL_NO_TIME */
    bool is_until_given;  /* and not just the time now */
    gint64 max_silence;   /* 0 for the usual bound */
    GHashTable *expected; /* "HOST" and "HOST INSTALLATION"; NULL unless any host is expected */
    GHashTable *accepted; /* of ids */
    QlStreamObserver observer;
} QlStreamRules;

void ql_rules_tell(const QlStreamRules *rules, QlStreamEvent event);

/* Of the ids that are about no one host. Auditors keep ids, so this text is part of the format. */
static inline const char *ql_rules_scope(const QlStreamRules *rules)
{
    return ql_key_installation(rules->key) ? ql_key_installation(rules->key) : "(null)";
}

/* The first volume of the window. */
static inline guint64 ql_rules_first_volume(const QlStreamRules *rules, const QlSender *sender)
{
    return rules->since == QL_NO_TIME ? 1 : ql_stream_volume_at(sender->epoch, rules->since);
}

static inline bool ql_rules_is_expired(const QlStreamRules *rules, const QlReceivedChain *chain)
{
    return chain->opening.rank >> 32 < ql_rules_first_volume(rules, chain->stream->sender);
}

#endif
