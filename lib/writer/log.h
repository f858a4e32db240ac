/* One log as threads share it: its chain, and the messages that wait while it fails. */
#ifndef QL_WRITER_LOG_H
#define QL_WRITER_LOG_H

#include "writer/chain.h"

/* Counted with g_atomic_rc_box, because waiting messages and logs outlive ql_output_free(). */
struct QlOutput {
    QlWriter *writer;
    QlSettings settings;
    _Atomic guint64 counts[QL_COUNT_HELD + 1];
    _Atomic guint64 retired; /* the tick after it was freed, or 0 */
};

typedef struct {
    QlStore *store;
    char *name;

    GMutex mutex; /* guards the rest */
    QlOutput *owner;
    QlSettings settings; /* the owner's */
    QlChain *chain;      /* NULL until the slot is ours */
    bool dead;           /* out of the writer's table; look the name up again */
    bool deferred;       /* the write thread is to end its batch */
    bool warned;
    gint64 watched_until; /* the sign thread's last deadline for it */
    guint64 used_tick;
    guint64 dirty_tick; /* the tick after its oldest unsynced change, or 0 */

    GQueue backlog;
    guint64 dropped, drop_tick; /* not yet in the ledger; and when it may next be told */
    char *failure;
    bool skipped; /* it fails for its path, and so holds no ticket */
    guint64 retry_tick, retry_delay, report_tick;
} QlLog;

QlLog *ql_log_new(QlStore *store, const char *name, QlOutput *owner);
QlLog *ql_log_ref(QlLog *log);
void ql_log_unref(QlLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLog, ql_log_unref)

/* Waits for a lock that another thread has. */
void ql_log_contend(QlLog *log);

static inline GMutexLocker *ql_log_lock(QlLog *log)
{
    if (!g_mutex_trylock(&log->mutex))
        ql_log_contend(log);
    return &log->mutex;
}

#define QL_LOG_LOCKED(log) G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = ql_log_lock(log)

/* All that follows needs the lock. */

bool ql_log_open(QlLog *log, QlOutput *output, GError **error);
QlWriteResult ql_log_write(QlLog *log, QlOutput *output, QlSpan text, gpointer ticket);
void ql_log_flush(QlLog *log);
/* Makes messages wait until a retry succeeds. Takes the error. */
void ql_log_fail(QlLog *log, GError *error);
/* Tries a failing log again. */
void ql_log_retry(QlLog *log);
/* Has the sync thread sync it. */
void ql_log_mark_dirty(QlLog *log);

/* backlog.c */

QlWriteResult ql_backlog_add(QlLog *log, QlOutput *output, QlSpan text, gpointer ticket);
/* Gives `seal` each waiting message, which it shortens by what it has sealed, until it fails. */
bool ql_backlog_drain(QlLog *log, bool (*seal)(QlLog *, QlOutput *, QlSpan *, GError **),
                      GError **error);
/* Gives back the tickets, while their messages go on waiting. */
void ql_backlog_release_tickets(QlLog *log);
/* Counts all that waits as dropped. Tickets go to `release`, if given. */
void ql_backlog_abandon(QlLog *log, GDestroyNotify release);
/* Puts the count of dropped messages in the ledger. */
bool ql_backlog_record_drops(QlLog *log, GError **error);

#endif
