#include "api/delegate.h"

#include "audit/attempt.h"
#include "prove/ledger-reader.h"

static bool read_first_record(const char *dir, QlRecord *record, GError **error)
{
    g_autoptr(QlEvidence) evidence = ql_evidence_open(dir, error);
    g_autoptr(QlReader) reader = evidence ? ql_evidence_volume(evidence, 1, error) : NULL;
    if (!reader)
        return false;
    return (ql_record_parse(ql_reader_line(reader, QL_CONTROL_MAX), record) &&
            record->kind == QL_RECORD_VOLUME) ||
           ql_fail(error, QL_ERROR_USAGE,
                   "the ledger in %s does not say whose it is; give --host and --installation",
                   dir);
}

QlKey *ql_key_bind(const QlKey *key, const char *evidence, GError **error)
{
    if (ql_key_installation(key))
        return ql_key_narrow_reader(key, NULL, NULL, error);
    if (!evidence) {
        ql_fail(error, QL_ERROR_USAGE,
                "with no evidence, this key needs --host and --installation");
        return NULL;
    }
    QlRecord record;
    if (!read_first_record(evidence, &record, error))
        return NULL;
    return ql_key_narrow_reader(key, record.host, ql_id_text(&record.installation).text, error);
}

static QlKey *find_chain(const QlKey *key, const char *evidence, const QlId *id, bool reads,
                         GError **error)
{
    g_autoptr(QlAudit) audit = ql_audit_new(key);
    g_autoptr(QlEvidence) opened = ql_evidence_open(evidence, error);
    g_autoptr(QlAttempt) attempt = ql_attempt_new(audit, opened, true);
    if (!opened ||
        !ql_checked_ledger_read(attempt->ledger, &attempt->demands, &attempt->work, NULL, error))
        return NULL;
    const QlListedChain *chain = g_hash_table_lookup(attempt->ledger->chains_by_id, id);
    if (chain)
        return ql_key_new_chain(key, id, &chain->seed,
                                reads ? ql_reading_seeds_find(attempt->reading_seeds, chain)
                                      : NULL);
    ql_fail(error, QL_ERROR_USAGE,
            "the ledger in %s has no authentic chain %s; 'quicklog tree' lists the chains",
            evidence, ql_id_text(id).text);
    return NULL;
}

static QlKey *for_chain(const QlKey *key, const char *evidence, const char *chain, bool reads,
                        GError **error)
{
    QlId id;
    if (!ql_backend_name(error) || !ql_id_parse(chain, "a chain", &id, error))
        return NULL;
    if (!ql_key_check_delegates(key, error))
        return NULL;
    if (ql_key_chain(key)) {
        ql_fail(error, QL_ERROR_KEY,
                "this key is already for one chain; give the host's or the fleet's");
        return NULL;
    }
    g_autoptr(QlKey) bound = ql_key_bind(key, evidence, error);
    return bound ? find_chain(bound, evidence, &id, reads, error) : NULL;
}

QlKey *ql_key_for_chain(const QlKey *key, const char *evidence, const char *chain, GError **error)
{
    return for_chain(key, evidence, chain, false, error);
}

QlKey *ql_key_for_chain_reader(const QlKey *key, const char *evidence, const char *chain,
                               GError **error)
{
    return for_chain(key, evidence, chain, true, error);
}
