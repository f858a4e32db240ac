/* The ledger cannot be authenticated here. The chain's own open entry and end stand in for it. */
#include "audit/chain-key.h"

#include "format/keytree.h"

static QlListedChain *chain_of(const QlAttempt *attempt)
{
    return g_hash_table_lookup(attempt->ledger->chains_by_id, &attempt->options->key->chain);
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
    QlAttempt *attempt = data;
    const QlKey *key = attempt->options->key;
    QlListedChain *chain = chain_of(attempt);
    bool is_ours = ql_id_equal(&record->chain, &key->chain);
    if (record->kind == QL_RECORD_OPEN)
        ql_catalog_add(attempt->ledger->catalog, record->log);
    if (record->kind == QL_RECORD_OPEN && is_ours && !chain && !record->extended) {
        chain = ql_listed_chain_new(record, (const QlBlock *)(const void *)key->secret);
        ql_reading_seeds_add(attempt->reading_seeds, chain, record);
        ql_checked_ledger_add(attempt->ledger, ql_checked_ledger_log(attempt->ledger, record->log),
                              chain);
    } else if (record->kind == QL_RECORD_CLOSE) {
        offer_end(chain, record->enclosed, QL_MARK_CLOSE);
    } else if (record->kind == QL_RECORD_LOST && is_ours && chain) {
        chain->lost = !chain->has_end;
    }
}

bool ql_chain_key_read(QlAttempt *attempt, GError **error)
{
    const char *id = ql_key_chain(attempt->options->key);
    g_autoptr(QlReader) heads = ql_evidence_heads(attempt->work.evidence, error);
    if (!heads || !ql_evidence_read_records(attempt->work.evidence, 1, take_record, attempt, error))
        return false;
    if (!chain_of(attempt))
        return ql_fail(error, QL_ERROR_KEY,
                       "wrong key: it is for chain %s, which the evidence does not list; give the "
                       "evidence that it was made for",
                       id);
    for (QlSpan line; (line = ql_reader_line(heads, QL_CONTROL_MAX)).length > 0;)
        offer_end(chain_of(attempt), line, QL_MARK_HEAD);
    ql_checked_ledger_settle(attempt->ledger, attempt->options->windows);
    ql_findings_add(attempt->findings, &(QlDraftFinding){QL_KIND_DELEGATED},
                    "the key is for chain %s, and nothing else was checked", id);
    return true;
}
