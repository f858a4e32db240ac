#include "writer/group.h"

#include "writer/sync.h"

static void add_to_sync(QlSync *sync, QlLog *log)
{
    QL_LOG_LOCKED(log);
    QlChain *chain = log->chain;
    log->dirty_tick = 0;
    if (!chain)
        return;
    GError *error = NULL;
    if (ql_chain_is_open(chain) && !chain->inherited && !log->failure &&
        !(ql_chain_write(chain, &error) && ql_chain_write_tags(chain, &error)))
        ql_log_fail(log, error);
    ql_sync_add(sync, chain);
    ql_chain_release_if_crowded(chain);
}

static void finish_sync(const QlSync *sync, QlLog *log, bool synced)
{
    QL_LOG_LOCKED(log);
    if (!synced)
        ql_log_mark_dirty(log);
    else if (log->chain)
        ql_sync_mark(sync, log->chain);
}

bool ql_group_sync(QlStore *store, const GPtrArray *logs, GError **error)
{
    g_autoptr(QlSync) sync = ql_sync_new(store, logs->len);
    /* Or a new chain's write would wait for this with its log locked. A failure shows again. */
    ql_ledger_sync(store->ledger, ql_ledger_ticket(store->ledger), NULL);
    for (guint i = 0; i < logs->len; i++)
        add_to_sync(sync, logs->pdata[i]);
    bool synced = ql_sync_files(sync, error);
    for (guint i = 0; i < logs->len; i++)
        finish_sync(sync, logs->pdata[i], synced);
    return synced && ql_sync_slots(sync, error);
}

static bool prepare_close(QlLog *log, QlReasonFunc reason)
{
    QL_LOG_LOCKED(log);
    const char *why =
        log->chain && !log->failure && ql_chain_is_open(log->chain) ? reason(log) : NULL;
    if (!why)
        return false;
    GError *error = NULL;
    if (!ql_chain_prepare_close(log->chain, why, &error))
        ql_log_fail(log, error);
    ql_chain_release_if_crowded(log->chain);
    return true;
}

/* A message may have closed the chain meanwhile, and opened the next. */
static void finish_close(QlLog *log)
{
    QL_LOG_LOCKED(log);
    GError *error = NULL;
    if (log->chain && log->chain->closing &&
        !ql_chain_close(log->chain, log->chain->closing, &error))
        ql_log_fail(log, error);
    ql_log_mark_dirty(log);
}

void ql_group_close(QlStore *store, const GPtrArray *logs, QlReasonFunc reason)
{
    g_autoptr(GPtrArray) closing = g_ptr_array_new();
    for (guint i = 0; i < logs->len; i++)
        if (prepare_close(logs->pdata[i], reason))
            g_ptr_array_add(closing, logs->pdata[i]);
    /* If this fails, each close tries its own sync and reports it. */
    if (closing->len > 1)
        ql_group_sync(store, closing, NULL);
    for (guint i = 0; i < closing->len; i++)
        finish_close(closing->pdata[i]);
}
