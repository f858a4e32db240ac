#include "prove/chain.h"

#include "crypto/secret.h"

QlListedChain *ql_listed_chain_new(const QlRecord *record, const QlBlock *seed)
{
    QlListedChain *chain = g_new(QlListedChain, 1);
    *chain = (QlListedChain){.id = record->chain,
                             .mode = record->mode,
                             .layout = record->layout,
                             .scheme = record->scheme,
                             .offset = record->offset,
                             .has_previous = !ql_is_zero(&record->prev, sizeof record->prev),
                             .adopted = record->adopted,
                             .seed = *seed,
                             .volume = record->volume,
                             .record = record->record,
                             .opened = record->time};
    if (chain->scheme.signature)
        chain->opens = g_memdup2(&record->opens, sizeof record->opens);
    g_autoptr(GString) entry = ql_record_open_entry(record->text, chain->opens ? NULL : seed);
    ql_sha256(entry->str, entry->len, &chain->entry_hash);
    chain->entry_length = (guint32)entry->len;
    chain->entry_lead = ql_fingerprint(ql_span(entry->str, entry->len));
    return chain;
}

void ql_listed_chain_free(QlListedChain *chain)
{
    ql_secret_wipe(&chain->seed, sizeof chain->seed);
    g_free(chain->opens);
    g_free(chain);
}

bool ql_listed_chain_opens_with(const QlListedChain *chain, QlSpan text)
{
    QlHash hash;
    ql_sha256(text.data, text.length, &hash);
    return memcmp(&hash, &chain->entry_hash, sizeof hash) == 0;
}

QlListedLog *ql_listed_log_new(const char *name, guint index)
{
    QlListedLog *log = g_new(QlListedLog, 1);
    *log = (QlListedLog){g_strdup(name), index,
                         g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_chain_free),
                         g_array_new(FALSE, FALSE, sizeof(QlDrop)), QL_NO_TIME};
    return log;
}

void ql_listed_log_free(QlListedLog *log)
{
    g_ptr_array_unref(log->chains);
    g_array_unref(log->drops);
    g_clear_pointer(&log->adoptions, g_hash_table_unref);
    g_free(log->name);
    g_free(log);
}
