#include "writer/keeper.h"

#include "format/clock.h"
#include "writer/group.h"

#include <poll.h>
#include <sys/eventfd.h>

#define IDLE_TICKS (5 * QL_TICKS_PER_SECOND)
#define DROP_TICKS (10 * QL_TICKS_PER_SECOND)
#define REPORT_TICKS (60 * QL_TICKS_PER_SECOND)

struct QlKeeper {
    QlStore *store;
    QlTable *table;
    QlFd stop;
    GThread *thread;
    guint64 report_tick;
};

static void report(QlKeeper *keeper, const GError *error)
{
    if (!error || keeper->store->tick < keeper->report_tick)
        return;
    keeper->report_tick = keeper->store->tick + REPORT_TICKS;
    ql_store_report(keeper->store, "%s", error->message);
}

static void beat_if_due(QlKeeper *keeper)
{
    QlStore *store = keeper->store;
    gint64 metronome = (gint64)store->metronome;
    g_autoptr(GError) error = NULL;
    if (metronome > 0 && ql_clock_distance(ql_clock_now(), store->beat_time) >= metronome)
        ql_store_beat(store, &error);
    report(keeper, error);
}

static void retry_if_due(QlKeeper *keeper, QlLog *log)
{
    QL_LOG_LOCKED(log);
    guint64 tick = keeper->store->tick;
    bool was_failing = log->failure != NULL;
    if (log->failure && tick >= log->retry_tick)
        ql_log_retry(log);
    if (log->dropped > 0 && (tick >= log->drop_tick || (was_failing && !log->failure))) {
        g_autoptr(GError) error = NULL;
        log->drop_tick = tick + (ql_backlog_record_drops(log, &error) ? DROP_TICKS : 1);
        report(keeper, error);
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

static void sync_due_logs(QlKeeper *keeper, const GPtrArray *logs)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    for (guint i = 0; i < logs->len; i++)
        if (is_sync_due(logs->pdata[i]))
            g_ptr_array_add(due, logs->pdata[i]);
    g_autoptr(GError) error = NULL;
    ql_group_sync(keeper->store, due, &error);
    report(keeper, error);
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
    if (ql_clock_distance(ql_clock_now(), log->chain->opened) >= QL_DAY_SECONDS)
        return "aged";
    return retired && log->store->tick >= retired + IDLE_TICKS && is_idle(log) ? "stop" : NULL;
}

static void rest_if_idle(QlKeeper *keeper, QlLog *log)
{
    QL_LOG_LOCKED(log);
    /* Another log may be failing for want of a descriptor. */
    if (log->chain && keeper->store->failing_logs > 0)
        ql_chain_set_file(log->chain, -1);
    if (!is_idle(log) || log->failure)
        return;
    if (log->chain && (log->chain->fd >= 0 || log->chain->slot->pending))
        ql_chain_rest(log->chain);
    if (!log->dirty_tick && !log->dropped && !(log->chain && ql_chain_is_open(log->chain)))
        ql_table_remove(keeper->table, log);
}

static void tick(QlKeeper *keeper)
{
    QlStore *store = keeper->store;
    bool is_sweep = ++store->tick % QL_TICKS_PER_SECOND == 0;
    beat_if_due(keeper);
    if (!is_sweep && store->failing_logs == 0)
        return;
    g_autoptr(GPtrArray) logs = ql_table_all(keeper->table);
    for (guint i = 0; i < logs->len; i++)
        retry_if_due(keeper, logs->pdata[i]);
    if (!is_sweep)
        return;
    ql_group_close(store, logs, reason_to_close);
    sync_due_logs(keeper, logs);
    for (guint i = 0; i < logs->len; i++)
        rest_if_idle(keeper, logs->pdata[i]);
}

static void *run(void *data)
{
    QlKeeper *keeper = data;
    struct pollfd stop = {keeper->stop, POLLIN};
    while (poll(&stop, 1, 1000 / QL_TICKS_PER_SECOND) <= 0)
        tick(keeper);
    return NULL;
}

QlKeeper *ql_keeper_start(QlStore *store, QlTable *table, GError **error)
{
    QlKeeper *keeper = g_new(QlKeeper, 1);
    *keeper = (QlKeeper){store, table, eventfd(0, EFD_CLOEXEC)};
    if (keeper->stop < 0)
        ql_fail_errno(error, "cannot start the writer's thread");
    else if ((keeper->thread = ql_thread_start("quicklog-keep", run, keeper, error)))
        return keeper;
    ql_fd_clear(&keeper->stop);
    g_free(keeper);
    return NULL;
}

void ql_keeper_stop(QlKeeper *keeper)
{
    eventfd_write(keeper->stop, 1);
    g_thread_join(keeper->thread);
    ql_fd_clear(&keeper->stop);
    g_free(keeper);
}
