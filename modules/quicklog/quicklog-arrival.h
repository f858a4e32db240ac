/* Checks each message once, however many log paths it takes. Its key is erased at the first check,
 * so a second would call it a duplicate. */
#ifndef QUICKLOG_ARRIVAL_H
#define QUICKLOG_ARRIVAL_H

#include <quicklog.h>

#include <logmsg/logmsg.h>

/* As ql_collector_check(). `asker` tells the parsers of one collector apart, and is NULL if there
 * is only one. */
QlArrival ql_arrival_check(QlCollector *collector, gconstpointer asker, const LogMessage *msg,
                           const char **sender);

#endif
