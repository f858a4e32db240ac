#include "prove/ledger.h"

#include "prove/crash.h"

QlCheckedLedger *ql_checked_ledger_new(const QlKey *key, const QlListener *listener)
{
    QlCheckedLedger *ledger = g_new(QlCheckedLedger, 1);
    *ledger = (QlCheckedLedger){
        .logs = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_log_free),
        .logs_by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .chains_by_id = g_hash_table_new(ql_id_hash, ql_id_equal),
        .catalog = ql_catalog_new(),
        .timeline = ql_timeline_new(),
        .crashes = g_ptr_array_new_with_free_func((GDestroyNotify)ql_crash_free),
        .flaws = {listener, ql_losses_new(key->installation_text.text)},
        .time = QL_NO_TIME,
    };
    return ledger;
}

void ql_checked_ledger_free(QlCheckedLedger *ledger)
{
    g_hash_table_unref(ledger->logs_by_name);
    g_hash_table_unref(ledger->chains_by_id);
    g_ptr_array_unref(ledger->logs);
    g_ptr_array_unref(ledger->crashes);
    ql_catalog_free(ledger->catalog);
    ql_timeline_free(ledger->timeline);
    ql_losses_free(ledger->flaws.losses);
    g_free(ledger->unaccepted_step);
    g_free(ledger->challenge);
    g_free(ledger);
}

QlListedLog *ql_checked_ledger_log(QlCheckedLedger *ledger, const char *name)
{
    QlListedLog *log = g_hash_table_lookup(ledger->logs_by_name, name);
    if (log)
        return log;
    log = ql_listed_log_new(name, ledger->logs->len);
    g_ptr_array_add(ledger->logs, log);
    g_hash_table_insert(ledger->logs_by_name, log->name, log);
    ql_catalog_add(ledger->catalog, name);
    return log;
}

void ql_checked_ledger_add(QlCheckedLedger *ledger, QlListedLog *log, QlListedChain *chain)
{
    if (log->chains->len == 0) {
        log->adopter = chain->has_previous ? NULL : chain;
        log->first_volume = chain->volume;
        log->first_record = chain->record;
    }
    chain->index = ledger->chain_count++;
    chain->log_index = log->index;
    g_ptr_array_add(log->chains, chain);
    g_hash_table_insert(ledger->chains_by_id, &chain->id, chain);
}

static bool is_closed(const QlListedChain *chain)
{
    return chain->end.kind == QL_MARK_CLOSE;
}

static void settle_end(const QlCheckedLedger *ledger, QlListedChain *chain, bool is_last)
{
    /* Only a log's last chain can be open. */
    if (!is_last && !is_closed(chain)) {
        chain->has_end = false;
        chain->end = (QlMark){0};
    }
    chain->may_lack_end = chain->lost || (chain->has_end && chain->end.doubt != QL_NONE) ||
                          (ledger->has_restarted && !is_closed(chain));
}

static bool ends_before(const QlCheckedLedger *ledger, const QlListedChain *chain, QlLane lane,
                        gint64 time)
{
    const QlStamp *ended = chain->lost || is_closed(chain) ? &chain->ended_at : NULL;
    return ql_chain_latest(ledger->timeline, &chain->opened_at, ended, lane) < time;
}

/* Chains expire oldest first, and only by the time of an authentic ledger. */
static void settle_log(const QlCheckedLedger *ledger, QlListedLog *log)
{
    bool expired = ledger->last_time > 0;
    bool held_by_clock = ledger->unaccepted_step != NULL;
    for (guint i = 0; i < log->chains->len; i++) {
        QlListedChain *chain = log->chains->pdata[i];
        settle_end(ledger, chain, i + 1 == log->chains->len);
        expired = expired && ends_before(ledger, chain, QL_LANE_ACCEPTED, log->since);
        held_by_clock = held_by_clock && ends_before(ledger, chain, QL_LANE_ALL, log->since);
        chain->expired = expired;
        chain->held_by_clock = held_by_clock && !expired;
    }
}

void ql_checked_ledger_settle(QlCheckedLedger *ledger, const GArray *windows)
{
    for (guint i = 0; i < ledger->logs->len; i++) {
        QlListedLog *log = ledger->logs->pdata[i];
        log->since = ql_windows_find(windows, log->name);
        settle_log(ledger, log);
    }
}
