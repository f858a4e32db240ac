/* The memory in which a thread tags one message, and the putting of seals on messages. */
#ifndef QUICKLOG_DESK_H
#define QUICKLOG_DESK_H

#include <quicklog.h>

#include <logmsg/logmsg.h>

typedef struct QlDesk {
    QlOutbox *outbox;
    GString *data;
    /* The last parameter that held a seal. Looking one up takes a lock of the whole daemon. */
    char *element, *seal_name;
    NVHandle seal;
    struct QlDesk *next_free;
} QlDesk;

/* A thread holds several while it forwards from one parser into another. */
QlDesk *ql_desk_take(void);
void ql_desk_return(QlDesk *desk);

/* Makes a writable message into `outgoing`, which must not point into its own payload. */
void ql_desk_apply(QlDesk *desk, const QlOutgoing *outgoing, LogMessage *msg);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlDesk, ql_desk_return)

#endif
