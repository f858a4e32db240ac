#include "writer/sync-thread.h"

#include "format/clock.h"
#include "writer/beat.h"
#include "writer/group.h"

#include <poll.h>
#include <sys/eventfd.h>

#define IDLE_TICKS (5 * QL_TICKS_PER_SECOND)
#define DROP_TICKS (10 * QL_TICKS_PER_SECOND)
#define REPORT_TICKS (60 * QL_TICKS_PER_SECOND)

struct QlSyncThread {
    QlStore *store;
    QlTable *table;
    QlFd stop;
    GThread *thread;
    guint64 report_tick;
};

static void report(QlSyncThread *self, const GError *error)
{
    if (!error || self->store->tick < self->report_tick)
        return;
    self->report_tick = self->store->tick + REPORT_TICKS;
    ql_store_report(self->store, "%s", error->message);
}

static void beat_if_due(QlSyncThread *self)
{
    g_autoptr(GError) error = NULL;
    ql_beat_if_due(self->store, &error);
    report(self, error);
}

static void retry_if_due(QlSyncThread *self, QlLog *log)
{
    QL_LOG_LOCKED(log);
    guint64 tick = self->store->tick;
    bool was_failing = log->failure != NULL;
    if (log->failure && tick >= log->retry_tick)
        ql_log_retry(log);
    if (log->dropped > 0 && (tick >= log->drop_tick || (was_failing && !log->failure))) {
        g_autoptr(GError) error = NULL;
        log->drop_tick = tick + (ql_backlog_record_drops(log, &error) ? DROP_TICKS : 1);
        report(self, error);
    }
}

static bool is_sync_due(QlLog *log)
{
    QL_LOG_LOCKED(log);
    /* Sweeps are a second apart, so the next one would be too late. */
    guint64 wait =
        (guint64)MAX(log->settings.value[QL_SET_FSYNC_INTERVAL] - 1, 0) * QL_TICKS_PER_SECOND;
    return log->dirty_tick > 0 && log->store->tick >= log->dirty_tick + wait;
}

static void sync_due_logs(QlSyncThread *self, const GPtrArray *logs)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    for (guint i = 0; i < logs->len; i++)
        if (is_sync_due(logs->pdata[i]))
            g_ptr_array_add(due, logs->pdata[i]);
    g_autoptr(GError) error = NULL;
    ql_group_sync(self->store, due, &error);
    report(self, error);
}

static bool is_idle(const QlLog *log)
{
    return log->store->tick >= log->used_tick + IDLE_TICKS;
}

static const char *reason_to_close(const QlLog *log)
{
    guint64 retired = log->owner->retired;
    if (log->chain->closing)
        return log->chain->closing;
    if (ql_adoption_is_pending(log->chain->adoption))
        return NULL;
    if (ql_adoption_left_numbers(log->chain->adoption))
        return "changed";
    if (ql_clock_distance(ql_clock_now(), log->chain->opened) >= QL_DAY_SECONDS)
        return "aged";
    return retired && log->store->tick >= retired + IDLE_TICKS && is_idle(log) ? "stop" : NULL;
}

static void release_if_idle(QlSyncThread *self, QlLog *log)
{
    QL_LOG_LOCKED(log);
    /* Another log may be failing for want of a descriptor. */
    if (log->chain && self->store->failing_logs > 0)
        ql_chain_set_file(log->chain, -1);
    if (!is_idle(log) || log->failure)
        return;
    if (log->chain && (log->chain->fd >= 0 || log->chain->slot->pending))
        ql_chain_release(log->chain);
    if (!log->dirty_tick && !log->dropped && !(log->chain && ql_chain_is_open(log->chain)))
        ql_table_remove(self->table, log);
}

static void tick(QlSyncThread *self)
{
    QlStore *store = self->store;
    bool is_sweep = ++store->tick % QL_TICKS_PER_SECOND == 0;
    beat_if_due(self);
    if (!is_sweep && store->failing_logs == 0)
        return;
    g_autoptr(GPtrArray) logs = ql_table_all(self->table);
    for (guint i = 0; i < logs->len; i++)
        retry_if_due(self, logs->pdata[i]);
    if (!is_sweep)
        return;
    ql_group_close(store, logs, reason_to_close);
    sync_due_logs(self, logs);
    for (guint i = 0; i < logs->len; i++)
        release_if_idle(self, logs->pdata[i]);
}

static void *run(void *data)
{
    QlSyncThread *self = data;
    struct pollfd stop = {self->stop, POLLIN};
    while (poll(&stop, 1, 1000 / QL_TICKS_PER_SECOND) <= 0)
        tick(self);
    return NULL;
}

QlSyncThread *ql_sync_thread_start(QlStore *store, QlTable *table, GError **error)
{
    QlSyncThread *self = g_new(QlSyncThread, 1);
    *self = (QlSyncThread){store, table, eventfd(0, EFD_CLOEXEC)};
    if (self->stop < 0)
        ql_fail_errno(error, "cannot start the writer's thread");
    else if ((self->thread = ql_thread_start("quicklog-sync", run, self, error)))
        return self;
    ql_fd_clear(&self->stop);
    g_free(self);
    return NULL;
}

void ql_sync_thread_stop(QlSyncThread *self)
{
    eventfd_write(self->stop, 1);
    g_thread_join(self->thread);
    ql_fd_clear(&self->stop);
    g_free(self);
}
