#include "writer/recovery.h"

#include "state/view.h"
#include "writer/sync.h"

#include <sys/file.h>

/* What the ledger's last two volumes say of their chains. */
typedef struct {
    GHashTable *unended; /* QlId to the log's name */
    GHashTable *ended;   /* a set of QlId */
} Endings;

static void note_ending(const QlRecord *record, gpointer data)
{
    Endings *endings = data;
    QlMark close = {.chain = record->chain};
    if (record->kind == QL_RECORD_OPEN) {
        g_hash_table_insert(endings->unended, g_memdup2(&record->chain, sizeof(QlId)),
                            g_strdup(record->log));
    } else if (record->kind == QL_RECORD_LOST ||
               (record->kind == QL_RECORD_CLOSE && ql_mark_parse(record->enclosed, &close))) {
        g_hash_table_remove(endings->unended, &close.chain);
        g_hash_table_add(endings->ended, g_memdup2(&close.chain, sizeof(QlId)));
    }
}

static bool has_lost_key(const QlDir *dir, const QlId *chain, const char *log)
{
    g_autoptr(QlView) view = ql_view_new(dir, ql_slot_name(log).text, false);
    if (!view)
        return errno == ENOENT || errno == EBADMSG;
    return !ql_slot_is_open(view->header) || !ql_id_equal(&view->header->chain, chain);
}

/* The ledger is locked, so no running writer is between a record and its slot. */
static bool record_losses(QlStore *store, Endings *endings, GError **error)
{
    QL_PRIVILEGED_SCOPE;
    g_autoptr(QlEvidence) evidence = ql_evidence_open(store->dir->path, error);
    if (!evidence || !ql_evidence_skim(evidence, ql_ledger_key(store->ledger)->volume - 1,
                                       note_ending, endings, error))
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, endings->unended);
    for (gpointer chain, log; g_hash_table_iter_next(&each, &chain, &log);) {
        if (!has_lost_key(store->dir, chain, log))
            continue;
        QlRecord lost = {.kind = QL_RECORD_LOST, .chain = *(QlId *)chain};
        if (!ql_ledger_append(store->ledger, &lost, error))
            return false;
        ql_store_report(
            store,
            "the key of the last chain of %s did not survive, so its last entries cannot be proven",
            (char *)log);
    }
    return true;
}

static QlChain *take_orphan(QlStore *store, const char *name)
{
    g_auto(QlFd) fd = ql_dir_file(store->dir, QL_DIR_LOGS, name, O_RDONLY);
    if (fd < 0 || !ql_lock_wait(fd, LOCK_EX, 0))
        return NULL;
    ql_fd_clear(&fd);
    g_autoptr(QlView) view = ql_view_new(store->dir, name, false);
    return view && ql_slot_is_open(view->header) ? ql_chain_new(store, view->log, NULL, NULL)
                                                 : NULL;
}

/* One that cannot be ended now keeps its slot, and so its head, until its log is next written. */
static void end_orphans(QlStore *store, const GPtrArray *orphans)
{
    g_autoptr(QlSync) sync = ql_sync_new(store, orphans->len);
    for (guint i = 0; i < orphans->len; i++) {
        ql_chain_wind_down(orphans->pdata[i], "recovered", NULL);
        ql_sync_add(sync, orphans->pdata[i]);
        ql_chain_rest(orphans->pdata[i]);
    }
    if (!ql_sync_files(sync, NULL))
        return;
    for (guint i = 0; i < orphans->len; i++) {
        ql_sync_mark(sync, orphans->pdata[i]);
        ql_chain_close(orphans->pdata[i], "recovered", NULL);
        ql_chain_rest(orphans->pdata[i]);
    }
    if (ql_ledger_sync(store->ledger, ql_ledger_ticket(store->ledger), NULL))
        ql_sync_slots(sync, NULL);
}

static bool recover_slots(QlStore *store, const Endings *endings, GError **error)
{
    g_autoptr(GPtrArray) names = ql_view_names(store->dir, error);
    g_autoptr(GPtrArray) orphans = g_ptr_array_new_with_free_func((GDestroyNotify)ql_chain_free);
    for (guint i = 0; names && i < names->len; i++) {
        g_autoptr(QlChain) chain = take_orphan(store, names->pdata[i]);
        if (!chain || !ql_chain_is_open(chain))
            continue;
        /* Root does not write to a path that the state's owner chose. */
        if (g_hash_table_contains(endings->ended, &chain->header->chain))
            ql_slot_close(chain->slot, true);
        else if (geteuid() == store->dir->uid)
            g_ptr_array_add(orphans, g_steal_pointer(&chain));
    }
    if (orphans->len > 0)
        end_orphans(store, orphans);
    return names != NULL;
}

bool ql_recovery_run(QlStore *store, GError **error)
{
    g_autoptr(GHashTable) unended = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, g_free);
    g_autoptr(GHashTable) ended = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    Endings endings = {unended, ended};
    if (!ql_ledger_lock(store->ledger, error))
        return false;
    bool recorded = record_losses(store, &endings, error);
    ql_ledger_unlock(store->ledger);
    return recorded && recover_slots(store, &endings, error);
}
