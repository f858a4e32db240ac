/* What a state directory or an export says of itself. */
#include "format/mark.h"
#include "state/ledger.h"
#include "state/view.h"

typedef struct {
    QlInventory public;
    GStringChunk *strings;
    GHashTable *logs;                 /* name to QlLogInfo */
    GHashTable *chains;               /* id, as text, to QlChainInfo */
    guint64 last_record, last_pruned; /* in the volume in hand; and the last such volume */
} Inventory;

static void free_log(gpointer data)
{
    QlLogInfo *log = data;
    g_ptr_array_unref(log->chains);
    g_free(log);
}

static const char *keep(Inventory *inventory, const char *text)
{
    return g_string_chunk_insert_const(inventory->strings, text);
}

static void add_chain(Inventory *inventory, const QlRecord *record)
{
    QlLogInfo *log = g_hash_table_lookup(inventory->logs, record->log);
    if (!log) {
        log = g_new(QlLogInfo, 1);
        *log = (QlLogInfo){keep(inventory, record->log), g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_insert(inventory->logs, (gpointer)log->name, log);
        g_ptr_array_add(inventory->public.logs, log);
    }
    QlChainInfo *chain = g_new(QlChainInfo, 1);
    *chain = (QlChainInfo){keep(inventory, ql_id_text(&record->chain).text),
                           record->mode,
                           record->layout,
                           record->volume,
                           record->offset,
                           record->time,
                           QL_NO_TIME,
                           "open"};
    chain->suite = keep(inventory, ql_scheme_suite(record->scheme).text);
    chain->cipher = keep(inventory, ql_scheme_cipher(record->scheme).text);
    g_ptr_array_add(log->chains, chain);
    g_hash_table_insert(inventory->chains, (gpointer)chain->id, chain);
}

static QlChainInfo *open_chain(const Inventory *inventory, const QlId *id)
{
    QlChainInfo *chain = g_hash_table_lookup(inventory->chains, ql_id_text(id).text);
    return chain && chain->closed == QL_NO_TIME ? chain : NULL;
}

static void add_mark(Inventory *inventory, const QlMark *mark)
{
    QlChainInfo *chain = open_chain(inventory, &mark->chain);
    if (!chain)
        return;
    chain->entries = mark->entries;
    chain->bytes = mark->bytes;
    chain->pending = mark->pending;
    chain->ending = "open";
    if (mark->kind == QL_MARK_CLOSE) {
        chain->closed = mark->time;
        chain->ending = keep(inventory, mark->why);
    }
}

static void add_record(const QlRecord *record, gpointer data)
{
    Inventory *inventory = data;
    QlInventory *result = &inventory->public;
    if (result->first_time == QL_NO_TIME)
        result->first_time = record->time;
    result->last_time = record->time;
    if (record->kind == QL_RECORD_VOLUME && inventory->last_record == 1 && !record->recovery) {
        result->pruned_volumes++;
        inventory->last_pruned = record->volume - 1;
    }
    inventory->last_record = record->record;
    QlMark mark;
    QlChainInfo *lost =
        record->kind == QL_RECORD_LOST ? open_chain(inventory, &record->chain) : NULL;
    if (record->kind == QL_RECORD_VOLUME) {
        result->volumes++;
        result->host = keep(inventory, record->host);
        result->installation = keep(inventory, ql_id_text(&record->installation).text);
    } else if (record->kind == QL_RECORD_OPEN) {
        add_chain(inventory, record);
    } else if (record->kind == QL_RECORD_CLOSE && ql_mark_parse(record->enclosed, &mark)) {
        add_mark(inventory, &mark);
    } else if (lost) {
        lost->closed = record->time;
        lost->ending = "lost";
    }
}

/* The close of such a chain was in a volume that is pruned, unless it turns out to have a head. */
static void mark_if_pruned(gpointer id G_GNUC_UNUSED, gpointer data, gpointer inventory)
{
    QlChainInfo *chain = data;
    if (chain->closed == QL_NO_TIME && chain->volume < ((Inventory *)inventory)->last_pruned)
        chain->ending = "pruned";
}

static bool check_key(const QlDir *dir, GError **error)
{
    g_autoptr(QlLedger) ledger = ql_ledger_new(dir, error);
    if (!ledger || !ql_ledger_lock_to_read(ledger, error))
        return false;
    bool sound = ql_ledger_key(ledger) != NULL;
    ql_ledger_unlock(ledger);
    return sound || ql_dir_fail_damaged(dir, error, QL_FILE_LEDGER_KEY " is missing or garbled");
}

static bool add_slots(Inventory *inventory, const QlDir *dir, GError **error)
{
    g_autoptr(GPtrArray) names = ql_view_names(dir, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autoptr(QlView) view = ql_view_new(dir, names->pdata[i], false);
        if (!view || !ql_slot_is_open(view->header))
            continue;
        QlMark head = ql_slot_mark(view->header, QL_MARK_HEAD);
        head.pending = head.bytes - view->header->written;
        add_mark(inventory, &head);
    }
    inventory->public.running = ql_dir_has_writers(dir);
    return names != NULL;
}

/* A folder is absent until the host has played that part. */
static void add_streams(Inventory *inventory, const QlDir *dir)
{
    g_autoptr(GPtrArray) files = ql_file_list(dir->fd, QL_DIR_STREAMS);
    for (guint i = 0; files && i < files->len; i++)
        if (g_str_has_suffix(files->pdata[i], QL_STREAM_SLOT_SUFFIX))
            g_ptr_array_add(inventory->public.streams,
                            g_strndup(files->pdata[i],
                                      strlen(files->pdata[i]) - strlen(QL_STREAM_SLOT_SUFFIX)));
    g_autoptr(GPtrArray) senders = ql_file_list(dir->fd, QL_DIR_SENDERS);
    for (guint i = 0; senders && i < senders->len; i++) {
        const char *dot = strrchr(senders->pdata[i], '.');
        QlId id;
        inventory->public.enrolled +=
            dot && strlen(dot + 1) == 2 * sizeof id && ql_hex_decode(dot + 1, sizeof id, &id);
    }
}

static bool add_heads(Inventory *inventory, const QlEvidence *evidence, GError **error)
{
    g_autoptr(QlReader) reader = ql_evidence_heads(evidence, error);
    QlMark head;
    for (QlSpan line; reader && (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;)
        if (ql_mark_parse(line, &head))
            add_mark(inventory, &head);
    return reader != NULL;
}

static guint64 folder_size(int dir, const char *folder)
{
    g_autoptr(GPtrArray) names = ql_file_list(dir, folder);
    guint64 size = 0;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat status;
        if (fstatat(dir, path, &status, AT_SYMLINK_NOFOLLOW) == 0)
            size += (guint64)status.st_size;
    }
    return size;
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(QlLogInfo *const *)a)->name, (*(QlLogInfo *const *)b)->name);
}

static bool fill(Inventory *inventory, const char *path, GError **error)
{
    g_autofree char *snapshot = g_build_filename(path, QL_FILE_SNAPSHOT, NULL);
    inventory->public.live = !g_file_test(snapshot, G_FILE_TEST_EXISTS);
    g_autoptr(QlDir) dir = inventory->public.live ? ql_dir_open(path, error) : NULL;
    if (inventory->public.live && (!dir || !check_key(dir, error)))
        return false;
    g_autoptr(QlEvidence) evidence = ql_evidence_open(path, error);
    if (!evidence || !ql_evidence_read_records(evidence, 1, add_record, inventory, error))
        return false;
    if (!inventory->public.host)
        return ql_fail(error, QL_ERROR_STATE,
                       "the ledger in %s is empty; 'quicklog verify' tells more", path);
    inventory->public.evidence_bytes =
        folder_size(evidence->dir, QL_DIR_LEDGER) + folder_size(evidence->dir, QL_DIR_CHAINS);
    g_ptr_array_sort(inventory->public.logs, by_name);
    g_hash_table_foreach(inventory->chains, mark_if_pruned, inventory);
    if (dir)
        add_streams(inventory, dir);
    return dir ? add_slots(inventory, dir, error) : add_heads(inventory, evidence, error);
}

QlInventory *ql_inventory_read(const char *dir, GError **error)
{
    Inventory *inventory = g_new0(Inventory, 1);
    g_autoptr(QlInventory) result = &inventory->public;
    result->first_time = result->last_time = QL_NO_TIME;
    result->logs = g_ptr_array_new_with_free_func(free_log);
    result->streams = g_ptr_array_new_with_free_func(g_free);
    inventory->strings = g_string_chunk_new(4096);
    inventory->logs = g_hash_table_new(g_str_hash, g_str_equal);
    inventory->chains = g_hash_table_new(g_str_hash, g_str_equal);
    return fill(inventory, dir, error) ? g_steal_pointer(&result) : NULL;
}

void ql_inventory_free(QlInventory *inventory)
{
    Inventory *whole = (Inventory *)inventory;
    if (!whole)
        return;
    g_hash_table_unref(whole->chains);
    g_hash_table_unref(whole->logs);
    g_ptr_array_unref(inventory->logs);
    g_ptr_array_unref(inventory->streams);
    g_string_chunk_free(whole->strings);
    g_free(whole);
}
