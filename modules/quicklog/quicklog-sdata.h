/* Changes a writable message's structured data. syslog-ng sends the values whose handles are listed
 * in the message's array `sdata`. */
#ifndef QUICKLOG_SDATA_H
#define QUICKLOG_SDATA_H

#include <logmsg/logmsg.h>

/* As log_msg_set_value(), for a handle under .SDATA. */
void ql_sdata_set(LogMessage *msg, NVHandle handle, const char *value, gssize length);

void ql_sdata_clear(LogMessage *msg);

#endif
