/* Closes the totals. */
#include "prove/crash.h"
#include "prove/freshness.h"
#include "prove/totals-private.h"

static QlFlaws *flaws_of(const QlTotals *totals, const QlListedLog *log)
{
    return &totals->log_totals[log->index].flaws;
}

static bool is_selected(const QlTotals *totals, const QlListedLog *log)
{
    return totals->files->logs[log->index].is_selected;
}

/* Named by the last drop, so that it stays accepted while earlier ones expire. It is then accepted
 * in a wider window too, so the auditor is told of those. */
static void check_drops(QlTotals *totals, const QlListedLog *log)
{
    QlFlaw flaw = {QL_FLAW_DROPPED, log};
    const QlDrop *last = NULL;
    for (guint i = 0; i < log->drops->len; i++) {
        const QlDrop *drop = &g_array_index(log->drops, QlDrop, i);
        bool has_expired =
            ql_timeline_at(totals->ledger->timeline, &drop->at, QL_LANE_ACCEPTED) < log->since;
        guint64 *count = has_expired ? &flaw.count : &flaw.entries;
        *count = MIN(*count + drop->count, QL_NUMBER_MAX);
        last = has_expired ? last : drop;
    }
    if (!last)
        return;
    g_autofree char *identity =
        g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                        last->volume, last->record, last->count);
    flaw.before = last->time;
    ql_flaws_add_loss(flaws_of(totals, log), flaw, QL_LOSS_DROPPED, identity);
}

static gint by_number(gconstpointer a, gconstpointer b)
{
    return ((const QlAdoption *)a)->number > ((const QlAdoption *)b)->number ? 1 : -1;
}

/* Adopted files may leave oldest first, and in any order once they are older than the window. */
static void check_adoptions(QlTotals *totals, const QlListedLog *log)
{
    GHashTable *here = totals->log_totals[log->index].adopted;
    if (!here || log->adopter->expired || totals->demands->is_recent)
        return;
    g_autoptr(GList) adoptions = g_list_sort(g_hash_table_get_keys(log->adoptions), by_number);
    bool has_older = false;
    for (const GList *link = adoptions; link; link = link->next) {
        const QlAdoption *adoption = link->data;
        bool is_here = g_hash_table_contains(here, adoption);
        has_older |= is_here;
        if (is_here || !has_older)
            continue;
        g_autofree char *identity = g_strdup_printf(
            "%s %" G_GUINT64_FORMAT, ql_id_text(&log->adopter->id).text, adoption->number);
        ql_flaws_add_loss(flaws_of(totals, log),
                          (QlFlaw){QL_FLAW_ADOPTED_MISSING, log, .count = adoption->length,
                                   .before = log->adopter->opened},
                          QL_LOSS_ADOPTED_MISSING, identity);
    }
}

static void check_name(QlTotals *totals, const QlListedLog *log)
{
    const QlListedLog *older = totals->files->logs[log->index].older;
    if (older)
        ql_flaws_add_loss(flaws_of(totals, is_selected(totals, older) ? older : log),
                          (QlFlaw){QL_FLAW_LOOKALIKE, log, .older = older}, QL_LOSS_LOOKALIKE,
                          older->name);
}

static void check_log(QlTotals *totals, const QlListedLog *log)
{
    check_drops(totals, log);
    check_adoptions(totals, log);
    for (guint i = 0; totals->anchor && i < log->chains->len; i++) {
        const QlListedChain *chain = log->chains->pdata[i];
        const QlChainTotal *total = &totals->chain_totals[chain->index];
        if (total->standing != QL_CHAIN_UNSEEN)
            ql_anchor_check_chain(totals->anchor, log, chain, total->standing != QL_CHAIN_CLOSED,
                                  flaws_of(totals, log));
    }
}

static guint count_chains(const QlTotals *totals, const QlListedLog *log)
{
    guint count = 0;
    for (guint i = 0; i < log->chains->len; i++) {
        const QlListedChain *chain = log->chains->pdata[i];
        const QlChainTotal *total = &totals->chain_totals[chain->index];
        bool may_be_absent =
            chain->expired || chain->index < totals->log_totals[log->index].oldest_missing;
        count += total->standing == QL_CHAIN_CLOSED ||
                 (total->standing == QL_CHAIN_UNSEEN && may_be_absent);
    }
    return count;
}

static guint count_files(const QlTotals *totals, const QlListedLog *log, const GPtrArray *files)
{
    guint count = 0;
    for (guint i = 0; i < files->len; i++) {
        const QlLogFile *file = files->pdata[i];
        count += ql_totals_standing(totals, file) > QL_FILE_SPOILED ||
                 ql_totals_may_leave(totals, file) || file->owner != log;
    }
    return count;
}

static bool close_log(QlTotals *totals, const QlListedLog *log)
{
    const QlLogTotal *total = &totals->log_totals[log->index];
    const GPtrArray *files = totals->files->logs[log->index].files;
    bool are_accepted = ql_flaws_are_accepted(&total->flaws, totals->demands->accepted);
    for (guint i = 0; i < total->pass_losses->len; i++)
        are_accepted &= ql_losses_accept(total->pass_losses->pdata[i], totals->demands->accepted);
    return are_accepted && count_chains(totals, log) == log->chains->len &&
           count_files(totals, log, files) == files->len;
}

/* What must hold of the host, whichever logs are audited. */
static bool close_host(QlTotals *totals)
{
    QlCheckedLedger *ledger = totals->ledger;
    const QlDemands *demands = totals->demands;
    gint64 latest = ql_demands_earliest(demands);
    guint selected = 0;
    bool has_log = demands->is_recent;
    for (guint i = 0; i < ledger->logs->len; i++) {
        const QlListedLog *log = ledger->logs->pdata[i];
        if (!is_selected(totals, log))
            continue;
        selected++;
        latest = MAX(latest, log->since);
        has_log |= log->chains->len > 0 && !ql_last_chain(log->chains)->expired;
    }
    bool is_fresh = ql_freshness_check(ledger, demands, latest);
    if (!demands->is_named)
        ql_flaws_add(&ledger->flaws, (QlFlaw){QL_FLAW_UNNAMED});
    if (!has_log && ledger->is_whole)
        ql_flaws_add(&ledger->flaws,
                     (QlFlaw){QL_FLAW_NO_LOGS, .count = selected, .limit = ledger->logs->len});
    if (totals->anchor)
        ql_anchor_check_volumes(totals->anchor, ledger);
    return ql_flaws_are_accepted(&ledger->flaws, demands->accepted) && ledger->is_whole &&
           is_fresh && !ql_work_has_failed(totals->work);
}

QlVerdict ql_totals_close(QlTotals *totals)
{
    const QlCheckedLedger *ledger = totals->ledger;
    for (guint i = 0; i < ledger->logs->len; i++) {
        check_name(totals, ledger->logs->pdata[i]);
        if (is_selected(totals, ledger->logs->pdata[i]))
            check_log(totals, ledger->logs->pdata[i]);
    }
    for (guint i = 0; i < ledger->crashes->len; i++)
        ql_crash_share_id(ledger->crashes->pdata[i], totals->work->scope,
                          totals->demands->accepted);
    bool is_host_proven = close_host(totals);
    guint count = 0;
    for (guint i = 0; i < ledger->logs->len; i++) {
        const QlListedLog *log = ledger->logs->pdata[i];
        bool *is_intact = &totals->log_totals[i].is_intact;
        *is_intact = is_selected(totals, log) && close_log(totals, log) && is_host_proven;
        count += *is_intact || !is_selected(totals, log);
    }
    const GPtrArray *all = totals->files->all;
    return is_host_proven && count == ledger->logs->len &&
                   count_files(totals, NULL, all) == all->len
               ? QL_INTACT
               : QL_INCOMPLETE;
}

QlVerdict ql_totals_verdict_of(const QlTotals *totals, const QlListedLog *log)
{
    return totals->log_totals[log->index].is_intact ? QL_INTACT : QL_INCOMPLETE;
}
