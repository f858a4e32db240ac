/* rsyslog's own headers, set up as Debian builds them. There is no package of them, and so no
 * config.h. Include this first. */
#ifndef QL_RSYSLOG_DAEMON_H
#define QL_RSYSLOG_DAEMON_H

/* Without NDEBUG rsyslog's objects have another layout, and the module would still load. */
#ifndef NDEBUG
#define NDEBUG
#endif
#define HAVE_ATOMIC_BUILTINS 1
#define HAVE_ATOMIC_BUILTINS64 1
#define HAVE_LSEEK64 1
#define HAVE_OFF64_T 1
#define HAVE_STRNDUP 1

#include <rsyslog.h>

#include <cryprov.h>
#include <datetime.h>
#include <dirty.h>
#include <errmsg.h>
#include <glbl.h>
#include <modules.h>
#include <msg.h>
#include <obj.h>
#include <objomsr.h>
#include <parserif.h>
#include <prop.h>
#include <rainerscript.h>
#include <rsconf.h>
#include <ruleset.h>
#include <statsobj.h>
#include <template.h>
#include <threads.h>

#include <quicklog.h>

#include <stdbool.h>

/* rsyslog cancels a thread that is slow to stop. One that held a lock of ours would hang the rest
 * of the shutdown. */
#define QL_UNCANCELLABLE_SCOPE                                                                     \
    G_GNUC_UNUSED __attribute__((cleanup(ql_cancel_restore))) int cancel_state = ql_cancel_forbid()

static inline int ql_cancel_forbid(void)
{
    int before;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return before;
}

static inline void ql_cancel_restore(const int *before)
{
    pthread_setcancelstate(*before, NULL);
}

#endif
