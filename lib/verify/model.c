#include "verify/model.h"

#include "crypto/secret.h"
#include "explain/report.h"
#include "format/entry.h"
#include "format/keytree.h"
#include "verify/signed.h"
#include "verify/trace.h"

QlListedChain *ql_listed_chain_new(const QlRecord *record, const QlBlock *ledger)
{
    QlBlock seed;
    ql_keytree_chain_seed(ledger, record->text, &seed);
    QlListedChain *chain = ql_listed_chain_from_seed(record, &seed);
    ql_secret_wipe(&seed, sizeof seed);
    return chain;
}

QlListedChain *ql_listed_chain_from_seed(const QlRecord *record, const QlBlock *seed)
{
    QlListedChain *chain = g_new(QlListedChain, 1);
    *chain = (QlListedChain){.id = record->chain,
                             .mode = record->mode,
                             .layout = record->layout,
                             .scheme = record->scheme,
                             .offset = record->offset,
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
    ql_secret_wipe(&chain->reading_seed, sizeof chain->reading_seed);
    g_free(chain->opens);
    g_free(chain);
}

QlKeys *ql_listed_chain_keys(QlCase *audit_case, const QlListedChain *chain, QlCredit *credit)
{
    QlKeys *keys = ql_keys_new(&chain->seed, credit);
    if (chain->scheme.signature)
        ql_keys_set_signed(keys, ql_signed_keys_new(audit_case, chain, credit));
    return keys;
}

bool ql_listed_chain_end_is_authentic(const QlListedChain *chain, QlKeys *keys)
{
    return chain->has_end && ql_keys_authenticate(keys, &chain->end);
}

static void free_run(gpointer data)
{
    QlRun *run = data;
    g_ptr_array_unref(run->chains);
    ql_findings_free(run->findings);
    g_clear_pointer(&run->trace, ql_trace_free);
    g_free(run);
}

QlRun *ql_run_new(QlCase *audit_case, QlAuditedLog *log)
{
    QlRun *run = g_new0(QlRun, 1);
    run->log = log;
    run->chains = g_ptr_array_new();
    run->findings = ql_findings_new(audit_case->report->installation);
    if (!log->runs)
        log->runs = g_ptr_array_new_with_free_func(free_run);
    if (log->runs->len > 0)
        ((QlRun *)log->runs->pdata[log->runs->len - 1])->next = run;
    g_ptr_array_add(log->runs, run);
    return run;
}

void ql_run_add(QlRun *run, QlListedChain *chain)
{
    if (run->chains->len == 0)
        run->start = chain->offset;
    g_ptr_array_add(run->chains, chain);
    run->entries += chain->end.entries;
    run->bytes = MIN(run->bytes + chain->end.bytes, QL_NUMBER_MAX);
}

static void free_log(gpointer data)
{
    QlAuditedLog *log = data;
    g_clear_pointer(&log->runs, g_ptr_array_unref);
    g_ptr_array_unref(log->chains);
    g_ptr_array_unref(log->files);
    g_array_unref(log->drops);
    ql_findings_free(log->findings);
    g_free(log->name);
    g_free(log);
}

QlAuditedLog *ql_case_log(QlCase *audit_case, const char *name)
{
    QlAuditedLog *log = g_hash_table_lookup(audit_case->logs_by_name, name);
    if (log)
        return log;
    log = g_new0(QlAuditedLog, 1);
    log->name = g_strdup(name);
    log->chains = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_chain_free);
    log->drops = g_array_new(FALSE, FALSE, sizeof(QlDrop));
    log->since = QL_NO_TIME;
    log->files = g_ptr_array_new();
    log->findings = ql_findings_new(audit_case->report->installation);
    g_ptr_array_add(audit_case->logs, log);
    g_hash_table_insert(audit_case->logs_by_name, log->name, log);
    return log;
}

QlFile *ql_case_add_file(QlCase *audit_case, const QlListed *listed)
{
    QlFile *file = g_new0(QlFile, 1);
    file->listed = listed;
    g_ptr_array_add(audit_case->files, file);
    return file;
}

QlCase *ql_case_new(const QlAudit *audit)
{
    QlCase *audit_case = g_new0(QlCase, 1);
    audit_case->audit = audit;
    audit_case->report = ql_report_new(audit->key);
    audit_case->report->verdict = QL_INTACT;
    audit_case->findings = ql_findings_new(audit_case->report->installation);
    audit_case->credit = QL_CREDIT_START;
    audit_case->logs = g_ptr_array_new_with_free_func(free_log);
    audit_case->logs_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    audit_case->chains_by_id = g_hash_table_new(ql_id_hash, ql_id_equal);
    audit_case->timeline = ql_timeline_new();
    audit_case->catalog = ql_catalog_new();
    audit_case->listed = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free);
    audit_case->files = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&audit_case->mutex);
    return audit_case;
}

void ql_case_free(QlCase *audit_case)
{
    g_clear_pointer(&audit_case->runs_by_anchor, g_hash_table_unref);
    g_clear_pointer(&audit_case->picks, g_array_unref);
    g_hash_table_unref(audit_case->logs_by_name);
    g_hash_table_unref(audit_case->chains_by_id);
    g_ptr_array_unref(audit_case->logs);
    g_ptr_array_unref(audit_case->files);
    g_ptr_array_unref(audit_case->listed);
    g_clear_pointer(&audit_case->reading_seeker, ql_seeker_free);
    ql_catalog_free(audit_case->catalog);
    ql_timeline_free(audit_case->timeline);
    ql_findings_free(audit_case->findings);
    ql_report_free(audit_case->report);
    g_clear_pointer(&audit_case->evidence, ql_evidence_free);
    g_clear_error(&audit_case->error);
    g_free(audit_case->unaccepted_step);
    g_mutex_clear(&audit_case->mutex);
    g_free(audit_case);
}

void ql_case_fail(QlCase *audit_case, GError *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&audit_case->mutex);
    audit_case->is_stopped = true;
    if (audit_case->error)
        g_error_free(error);
    else
        audit_case->error = error;
}
