/* The ledger cannot be authenticated here. The chain's own open entry and end stand in for it. */
#include "verify/delegated.h"

#include "format/keytree.h"
#include "verify/decipher.h"

static QlListedChain *chain_of(const QlCase *audit_case)
{
    return g_hash_table_lookup(audit_case->chains_by_id, &audit_case->audit->key->chain);
}

static void offer_end(QlListedChain *chain, QlSpan line, QlMarkKind kind)
{
    QlMark end;
    if (chain && !chain->has_end && !chain->lost && ql_mark_parse(line, &end) && end.kind == kind &&
        ql_id_equal(&end.chain, &chain->id)) {
        chain->end = end;
        chain->has_end = true;
    }
}

static void take_record(const QlRecord *record, gpointer data)
{
    QlCase *audit_case = data;
    const QlKey *key = audit_case->audit->key;
    QlListedChain *chain = chain_of(audit_case);
    bool is_ours = ql_id_equal(&record->chain, &key->chain);
    if (record->kind == QL_RECORD_OPEN)
        ql_catalog_add(audit_case->catalog, record->log);
    if (record->kind == QL_RECORD_OPEN && is_ours && !chain && !record->extended) {
        chain = ql_listed_chain_from_seed(record, (const QlBlock *)(const void *)key->secret);
        ql_decipher_unlock(audit_case, chain, record);
        g_ptr_array_add(ql_case_log(audit_case, record->log)->chains, chain);
        g_hash_table_insert(audit_case->chains_by_id, &chain->id, chain);
    } else if (record->kind == QL_RECORD_CLOSE) {
        offer_end(chain, record->enclosed, QL_MARK_CLOSE);
    } else if (record->kind == QL_RECORD_LOST && is_ours && chain) {
        chain->lost = !chain->has_end;
    }
}

bool ql_delegated_read(QlCase *audit_case, GError **error)
{
    const char *id = ql_key_chain(audit_case->audit->key);
    audit_case->is_delegated = true;
    g_autoptr(QlReader) heads = ql_evidence_heads(audit_case->evidence, error);
    if (!heads || !ql_evidence_skim(audit_case->evidence, 1, take_record, audit_case, error))
        return false;
    if (!chain_of(audit_case))
        return ql_fail(error, QL_ERROR_KEY,
                       "wrong key: it is for chain %s, which the evidence does not list; give the "
                       "evidence that it was made for",
                       id);
    for (QlSpan line; (line = ql_reader_line(heads, QL_CONTROL_MAX)).length > 0;)
        offer_end(chain_of(audit_case), line, QL_MARK_HEAD);
    ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_DELEGATED},
                    "the key is for chain %s, and nothing else was checked", id);
    return true;
}
