/* The memory in which a thread tags one message, and the putting of seals on messages. */
#ifndef QUICKLOG_TAG_BUFFER_H
#define QUICKLOG_TAG_BUFFER_H

#include <quicklog.h>

#include <logmsg/logmsg.h>

typedef struct QlTagBuffer {
    QlOutbox *outbox;
    GString *data;
    /* The last parameter that held a seal. Looking one up takes a lock of the whole daemon. */
    char *element, *seal_name;
    NVHandle seal;
    struct QlTagBuffer *next_free;
} QlTagBuffer;

/* A thread holds several while it forwards from one parser into another. */
QlTagBuffer *ql_tag_buffer_take(void);
void ql_tag_buffer_return(QlTagBuffer *buffer);

/* Makes a writable message into `outgoing`, which must not point into its own payload. */
void ql_tag_buffer_apply(QlTagBuffer *buffer, const QlOutgoing *outgoing, LogMessage *msg);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlTagBuffer, ql_tag_buffer_return)

#endif
