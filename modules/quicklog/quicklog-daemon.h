/* What the destination and the parsers all need from the daemon. */
#ifndef QUICKLOG_DAEMON_H
#define QUICKLOG_DAEMON_H

#include <quicklog.h>

#include <logpipe.h>

#include <iv.h>

/* Lets the library use the daemon's capabilities. */
void ql_daemon_lend_privileges(void);

/* Logs a message from the library, which may quote anything. */
void ql_daemon_complain(const char *problem);
/* Logs why a pipe's init() fails, and returns FALSE. `plugin` is its name in the configuration. */
gboolean ql_daemon_refuse(LogPipe *pipe, const char *plugin, const GError *error);
/* Whether `error` only says that a running daemon has the state, while this one was started with
 * --check-startup and so will never need it. */
gboolean ql_daemon_can_do_without(const GError *error);

/* For the main thread. A timer that is running starts afresh. */
void ql_daemon_start_timer(struct iv_timer *timer, glong milliseconds);

#endif
