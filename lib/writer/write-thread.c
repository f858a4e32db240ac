/* A deferred batch simply goes on. Its lines are sealed and in the slot, where a kill leaves them,
 * and its write makes the same checks as any other. */
#include "writer/write-thread.h"

#include <poll.h>

/* A log that is written more often than this is busy, and its lines are gathered for as long. */
#define GATHER_MILLISECONDS 2
/* A batch of this size would save less by waiting than it costs to wake the write thread. */
#define LARGE_BATCH (QL_PENDING_MAX / 2)

static bool awaits_ledger(const QlLog *log)
{
    return log->chain && !ql_ledger_is_synced(log->store->ledger, log->chain->ticket);
}

static bool is_busy(const QlLog *log)
{
    return log->chain && !log->failure &&
           ql_chain_was_seen_within(log->chain, GATHER_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
}

/* Whether a new chain's batch waits for the ledger, even if one of the old chain is deferred. */
static bool must_sync_ledger(const QlLog *log)
{
    return log->settings.value[QL_SET_DEFER_WRITES] != QL_DEFER_BUSY_OR_NEW && awaits_ledger(log);
}

static bool is_worth_deferring(const QlLog *log)
{
    const gint64 *setting = log->settings.value;
    return setting[QL_SET_DEFER_WRITES] && setting[QL_SET_FSYNC_INTERVAL] > 0 && !log->failure &&
           (awaits_ledger(log) ||
            (is_busy(log) && ql_slot_pending(log->chain->slot).length < LARGE_BATCH));
}

void ql_write_thread_request(QlLog *log)
{
    if (!log->deferred)
        g_async_queue_push(log->store->deferred, ql_log_ref(log));
}

void ql_write_thread_flush(QlLog *log)
{
    bool must_write = must_sync_ledger(log);
    if (!must_write && !log->deferred && is_worth_deferring(log)) {
        ql_write_thread_request(log);
        log->deferred = true;
    }
    if (must_write || !log->deferred) {
        ql_log_flush(log);
    } else if (log->chain) {
        ql_signing_end_batch(log->chain);
        ql_chain_release_if_crowded(log->chain);
    }
}

static bool write_log(QlLog *log, bool may_sync)
{
    QL_LOG_LOCKED(log);
    if (!may_sync && awaits_ledger(log))
        return false;
    log->deferred = false;
    ql_log_flush(log);
    return true;
}

/* New chains share one sync, which is made with no log locked. If it fails, each write tries its
 * own and reports it. */
static void write_logs(QlStore *store, const GPtrArray *logs)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < logs->len; i++)
        if (!write_log(logs->pdata[i], false))
            g_ptr_array_add(waiting, logs->pdata[i]);
    if (waiting->len > 0)
        ql_ledger_sync(store->ledger, ql_ledger_ticket(store->ledger), NULL);
    for (guint i = 0; i < waiting->len; i++)
        write_log(waiting->pdata[i], true);
}

/* In a flood the slot fills, and is written, sooner than the write thread comes round. A write of
 * its own would only stop the threads that seal once more. */
static bool can_wait(QlLog *log)
{
    QL_LOG_LOCKED(log);
    return log->deferred && is_busy(log);
}

/* Leaves in `logs` those that wait for the next round. */
static void write_round(QlStore *store, GPtrArray *logs, bool is_last)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new_with_free_func((GDestroyNotify)ql_log_unref);
    for (guint i = 0; i < logs->len;)
        if (!is_last && can_wait(logs->pdata[i]))
            i++;
        else
            g_ptr_array_add(due, g_ptr_array_steal_index_fast(logs, i));
    write_logs(store, due);
}

/* The store itself, in the queue, is the sign to stop. */
static gpointer run(gpointer data)
{
    QlStore *store = data;
    g_autoptr(GPtrArray) logs = g_ptr_array_new();
    for (gpointer next = NULL; next != store;) {
        next = (logs->len > 0 ? g_async_queue_try_pop : g_async_queue_pop)(store->deferred);
        if (next != store)
            poll(NULL, 0, GATHER_MILLISECONDS);
        for (; next && next != store; next = g_async_queue_try_pop(store->deferred))
            g_ptr_array_add(logs, next);
        write_round(store, logs, next == store);
    }
    return NULL;
}

GThread *ql_write_thread_start(QlStore *store, GError **error)
{
    return ql_thread_start("quicklog-write", run, store, error);
}

void ql_write_thread_stop(QlStore *store, GThread *thread)
{
    g_async_queue_push(store->deferred, store);
    g_thread_join(thread);
}

void ql_write_thread_forget(QlStore *store)
{
    for (QlLog *log; (log = g_async_queue_try_pop(store->deferred));)
        ql_log_unref(log);
}
