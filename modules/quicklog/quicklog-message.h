/* Between syslog-ng's messages and the library's. */
#ifndef QUICKLOG_MESSAGE_H
#define QUICKLOG_MESSAGE_H

#include <quicklog.h>

#include <logpipe.h>

/* The fields as they would be sent. They point into `msg` and `data`, which is overwritten. */
QlMessage ql_message_view(const LogMessage *msg, GString *data);

/* Copies those QlFields, other than the structured data, into a writable message. */
void ql_message_set(LogMessage *msg, const QlMessage *fields, guint which);

/* Sends a message that no source waits for down the rest of the path, and takes its reference. It
 * has no say in whether the path matched. With `is_kept`, a full memory queue does not drop it. */
void ql_message_inject(LogPipe *pipe, LogMessage *msg, gboolean is_kept);

#endif
