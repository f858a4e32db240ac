#include "state/ledger-index.h"

#include "format/entry.h"

static void free_chain(gpointer data)
{
    QlIndexedChain *chain = data;
    g_clear_pointer(&chain->adopted, g_array_unref);
    g_free(chain);
}

static void free_log(gpointer data)
{
    QlIndexedLog *log = data;
    g_ptr_array_unref(log->chains);
    g_ptr_array_unref(log->files);
    g_free(log->name);
    g_free(log);
}

static QlIndexedLog *log_named(QlLedgerIndex *index, const char *name)
{
    QlIndexedLog *log = g_hash_table_lookup(index->logs, name);
    if (log)
        return log;
    log = g_new(QlIndexedLog, 1);
    *log = (QlIndexedLog){g_strdup(name), g_ptr_array_new_with_free_func(free_chain),
                          g_ptr_array_new()};
    g_hash_table_insert(index->logs, log->name, log);
    return log;
}

static void add_chain(QlLedgerIndex *index, const QlRecord *record, QlStamp at)
{
    QlIndexedLog *log = log_named(index, record->log);
    QlIndexedChain *chain = g_new(QlIndexedChain, 1);
    *chain = (QlIndexedChain){
        .id = record->chain,
        .prev = record->prev,
        .layout = record->layout,
        .scheme = record->scheme,
        .offset = record->offset,
        .time = record->time,
        .opened = at,
        .first_volume = record->volume,
        .last_volume = record->volume,
        .number = log->chains->len,
    };
    g_ptr_array_add(log->chains, chain);
    g_hash_table_insert(index->chains, &chain->id, chain);
}

/* Notes that this volume speaks of the chain. NULL unless the chain is open. */
static QlIndexedChain *mention(const QlLedgerIndex *index, const QlId *id, guint64 volume)
{
    QlIndexedChain *chain = g_hash_table_lookup(index->chains, id);
    if (!chain || chain->is_ended)
        return NULL;
    chain->last_volume = volume;
    return chain;
}

static QlIndexedChain *take_end(const QlLedgerIndex *index, QlSpan line, guint64 volume)
{
    QlMark end;
    QlIndexedChain *chain = ql_mark_parse(line, &end) ? mention(index, &end.chain, volume) : NULL;
    if (chain) {
        chain->end = end;
        chain->has_end = true;
    }
    return chain;
}

static void end_chain(QlIndexedChain *chain, QlStamp at)
{
    if (!chain)
        return;
    chain->is_ended = true;
    chain->ended = at;
}

static void add_adopted(QlIndexedChain *chain, const QlRecord *record)
{
    if (!chain)
        return;
    if (!chain->adopted)
        chain->adopted = g_array_new(FALSE, FALSE, sizeof(QlAdoptedText));
    g_array_append_val(chain->adopted, ((QlAdoptedText){record->length, record->first}));
}

static void take_record(const QlRecord *record, gpointer data)
{
    QlLedgerIndex *index = data;
    GArray *volumes = index->volumes;
    QlStamp at = ql_timeline_add(index->timeline, record->time, false);
    if (record->kind == QL_RECORD_VOLUME)
        g_array_append_val(volumes, ((QlIndexedVolume){record->volume, record->time, at}));
    else if (volumes->len > 0)
        g_array_index(volumes, QlIndexedVolume, volumes->len - 1).has_body = true;

    if (record->kind == QL_RECORD_OPEN)
        add_chain(index, record, at);
    else if (record->kind == QL_RECORD_CLOSE)
        end_chain(take_end(index, record->enclosed, record->volume), at);
    else if (record->kind == QL_RECORD_LOST)
        end_chain(mention(index, &record->chain, record->volume), at);
    else if (record->kind == QL_RECORD_ADOPT)
        add_adopted(mention(index, &record->chain, record->volume), record);
    else if (record->daemon)
        index->daemon_volume = record->volume;
}

static void take_heads(const QlLedgerIndex *index, const QlEvidence *snapshot)
{
    for (QlSpan rest = ql_span_of_bytes(snapshot->heads); rest.length > 0;) {
        QlSpan line = ql_first_line(rest);
        take_end(index, line, snapshot->last_volume);
        rest = ql_span_from(rest, line.length);
    }
}

static void take_files(QlLedgerIndex *index, const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        QlListed *file = files->pdata[i];
        if (file->log)
            g_ptr_array_add(log_named(index, file->log)->files, file);
        for (guint k = 0; file->like && k < file->like->len; k++)
            g_ptr_array_add(log_named(index, file->like->pdata[k])->files, file);
    }
}

QlLedgerIndex *ql_ledger_index_new(const QlEvidence *snapshot, GError **error)
{
    g_autoptr(QlLedgerIndex) index = g_new(QlLedgerIndex, 1);
    *index = (QlLedgerIndex){ql_timeline_new(), g_array_new(FALSE, FALSE, sizeof(QlIndexedVolume)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_log),
                             g_hash_table_new(ql_id_hash, ql_id_equal)};
    if (!ql_evidence_read_records(snapshot, 1, take_record, index, error))
        return NULL;
    take_heads(index, snapshot);
    take_files(index, snapshot->files);
    return g_steal_pointer(&index);
}

void ql_ledger_index_free(QlLedgerIndex *index)
{
    g_hash_table_unref(index->chains);
    g_hash_table_unref(index->logs);
    g_array_unref(index->volumes);
    ql_timeline_free(index->timeline);
    g_free(index);
}
