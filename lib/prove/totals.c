#include "prove/crash.h"
#include "prove/pass-private.h"
#include "prove/totals-private.h"

QlTotals *ql_totals_new(QlCheckedLedger *ledger, const QlLogFiles *files, const QlDemands *demands,
                        QlWork *work, QlAnchorCheck *anchor)
{
    QlTotals *totals = g_new(QlTotals, 1);
    *totals = (QlTotals){ledger,
                         files,
                         demands,
                         work,
                         anchor,
                         .chain_totals = g_new0(QlChainTotal, ledger->chain_count),
                         .file_totals = g_new0(QlFileTotal, files->all->len),
                         .log_totals = g_new0(QlLogTotal, files->log_count)};
    g_mutex_init(&totals->mutex);
    for (guint i = 0; i < files->log_count; i++)
        totals->log_totals[i] =
            (QlLogTotal){{ledger->flaws.listener, ql_losses_new(work->scope)},
                         g_ptr_array_new_with_free_func((GDestroyNotify)ql_losses_free),
                         .folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return totals;
}

void ql_totals_free(QlTotals *totals)
{
    for (guint i = 0; i < totals->files->log_count; i++) {
        ql_losses_free(totals->log_totals[i].flaws.losses);
        g_hash_table_unref(totals->log_totals[i].folders);
        g_ptr_array_unref(totals->log_totals[i].pass_losses);
        g_clear_pointer(&totals->log_totals[i].adopted, g_hash_table_unref);
    }
    g_free(totals->chain_totals);
    g_free(totals->file_totals);
    g_free(totals->log_totals);
    g_mutex_clear(&totals->mutex);
    g_free(totals);
}

bool ql_claim_is_swapped(const QlClaim *claim)
{
    const QlListedChain *last = claim->chains->len ? ql_last_chain(claim->chains) : claim->carrier;
    if (!claim->source.file || !claim->source.file->is_own)
        return false;
    for (guint i = claim->log->chains->len; i-- > 0;) {
        const QlListedChain *later = claim->log->chains->pdata[i];
        if (later == last)
            return false;
        if (!later->has_end || later->end.entries > 0)
            break;
    }
    return true;
}

/* The chains must be the log's, in their order, and the file one of its own. */
static bool is_possible(const QlTotals *totals, const QlClaim *claim)
{
    const QlFilesOfLog *files = &totals->files->logs[claim->log->index];
    const QlLogFile *file = claim->source.file;
    const QlListedChain *before = claim->carrier;
    bool is_right =
        files->is_selected &&
        (!file || g_hash_table_lookup(files->by_inode, file->listed) == file) &&
        (!before || (before->log_index == claim->log->index && before->end.kind == QL_MARK_CLOSE));
    for (guint i = 0; i < claim->chains->len; i++) {
        const QlListedChain *chain = claim->chains->pdata[i];
        is_right &=
            chain->log_index == claim->log->index && (!before || chain->index > before->index);
        before = chain;
    }
    return is_right && !ql_claim_is_swapped(claim);
}

/* A chain and a file each count for one pass. Until that is added, they stand as spoiled. */
static bool reserve(QlTotals *totals, const QlClaim *claim)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&totals->mutex);
    const QlLogFile *file = claim->source.file;
    bool are_free = !file || totals->file_totals[file->index].standing == QL_FILE_UNPROVEN;
    for (guint i = 0; i < claim->chains->len; i++) {
        QlChainTotal *total =
            &totals->chain_totals[((QlListedChain *)claim->chains->pdata[i])->index];
        are_free &= total->standing == QL_CHAIN_UNSEEN;
        *total = (QlChainTotal){QL_CHAIN_SPOILED, file != NULL};
    }
    if (file)
        totals->file_totals[file->index].standing = QL_FILE_SPOILED;
    return are_free;
}

QlPass *ql_totals_open_pass(QlTotals *totals, const QlClaim *claim, const QlPassListener *listener)
{
    QlPass *pass = ql_pass_new(totals->work, claim, 0, listener);
    bool are_free = reserve(totals, &pass->claim);
    pass->is_counted = true;
    pass->anchor = are_free ? totals->anchor : NULL;
    pass->is_spoiled = !are_free || !is_possible(totals, &pass->claim);
    return pass;
}

static void count_pass(QlTotals *totals, const QlPass *pass)
{
    const QlClaim *claim = &pass->claim;
    for (guint i = 0; i < claim->chains->len; i++)
        totals->chain_totals[((QlListedChain *)claim->chains->pdata[i])->index].standing =
            QL_CHAIN_CLOSED;
    if (!claim->source.file)
        return;
    g_hash_table_add(totals->log_totals[claim->log->index].folders,
                     g_path_get_dirname(claim->source.file->listed->path));
    totals->file_totals[claim->source.file->index] =
        (QlFileTotal){QL_FILE_PASSED, claim->source.layers,
                      MIN(ql_reader_offset(pass->reader), ql_reader_file_end(pass->reader))};
}

void ql_totals_add_pass(QlTotals *totals, QlPass *pass)
{
    bool is_closed = ql_pass_is_closed(pass) && pass->is_counted;
    g_mutex_lock(&totals->mutex);
    if (is_closed)
        count_pass(totals, pass);
    for (guint i = 0; i < pass->chain_losses->len; i++) {
        const QlChainLoss *own = &g_array_index(pass->chain_losses, QlChainLoss, i);
        if (own->crash)
            ql_crash_add_loss(own->crash, own->loss, own->is_bare);
    }
    g_ptr_array_add(totals->log_totals[pass->claim.log->index].pass_losses,
                    g_steal_pointer(&pass->losses));
    g_mutex_unlock(&totals->mutex);
    ql_pass_free(pass);
}

/* Without a window, retention looks the same as a removal, as long as it went oldest first. */
const QlLoss *ql_totals_claim_oldest_missing(QlTotals *totals, const QlListedChain *last)
{
    const QlListedLog *log = totals->ledger->logs->pdata[last->log_index];
    if (log->since != QL_NO_TIME || last == ql_last_chain(log->chains))
        return NULL;
    for (guint i = 0; ((QlListedChain *)log->chains->pdata[i])->index <= last->index; i++)
        if (totals->chain_totals[((QlListedChain *)log->chains->pdata[i])->index].has_file)
            return NULL;
    QlLogTotal *total = &totals->log_totals[log->index];
    total->oldest_missing = MAX(total->oldest_missing, last->index + 1);
    return ql_losses_add(total->flaws.losses, QL_LOSS_OLDEST_MISSING, ql_id_text(&last->id).text,
                         log->name);
}

const QlLoss *ql_totals_claim_undecrypted(QlTotals *totals, const QlListedChain *chain,
                                          guint64 chunks)
{
    const QlListedLog *log = totals->ledger->logs->pdata[chain->log_index];
    g_autofree char *identity =
        g_strdup_printf("%s %" G_GUINT64_FORMAT, ql_id_text(&chain->id).text, chunks);
    QlId gaps = {0};
    ql_checksum_add(&gaps, ql_span_of(identity));
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&totals->mutex);
    QlLoss *loss = ql_losses_add(totals->log_totals[log->index].flaws.losses, QL_LOSS_UNREADABLE,
                                 identity, log->name);
    ql_loss_extend(loss, ql_id_text(&gaps).text, NULL);
    return loss;
}
