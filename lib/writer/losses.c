#include "writer/losses.h"

#include "state/view.h"

/* A chain is closed within a day, and so at the latest in the volume after its own. */
#define RECENT_VOLUMES 3

/* What the ledger says of its chains. */
typedef struct {
    GHashTable *unended; /* QlId to the log's name */
    GHashTable *ended;   /* a set of QlId */
    guint64 last_record;
} Endings;

static void note_ending(const QlRecord *record, gpointer data)
{
    Endings *endings = data;
    QlMark close = {.chain = record->chain};
    /* The volume before was pruned, and any of the chains so far may have ended in it. */
    if (record->kind == QL_RECORD_VOLUME && endings->last_record == 1 && !record->recovery)
        g_hash_table_remove_all(endings->unended);
    endings->last_record = record->record;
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

/* Volumes that were opened to declare a recovery do not count. */
static guint64 first_recent_volume(const QlEvidence *evidence, guint64 volume)
{
    for (unsigned counted = 0; volume > 1; volume--) {
        g_autoptr(QlReader) reader = ql_evidence_volume(evidence, volume, NULL);
        QlRecord record;
        counted += !(reader && ql_record_parse(ql_reader_line(reader, QL_CONTROL_MAX), &record) &&
                     record.recovery);
        if (counted == RECENT_VOLUMES)
            break;
    }
    return volume;
}

/* The ledger is locked, so no running writer is between a record and its slot. */
static bool record_losses(QlStore *store, bool thorough, Endings *endings, GError **error)
{
    QL_PRIVILEGED_SCOPE;
    g_autoptr(QlEvidence) evidence = ql_evidence_open(store->dir->path, error);
    guint64 first = thorough || !evidence
                        ? 1
                        : first_recent_volume(evidence, ql_ledger_key(store->ledger)->volume);
    if (!evidence || !ql_evidence_read_records(evidence, first, note_ending, endings, error))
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

GHashTable *ql_losses_record(QlStore *store, bool thorough, GError **error)
{
    g_autoptr(GHashTable) unended = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, g_free);
    g_autoptr(GHashTable) ended = g_hash_table_new_full(ql_id_hash, ql_id_equal, g_free, NULL);
    if (!ql_ledger_lock(store->ledger, error))
        return NULL;
    bool recorded = record_losses(store, thorough, &(Endings){unended, ended}, error);
    ql_ledger_unlock(store->ledger);
    return recorded ? g_steal_pointer(&ended) : NULL;
}
