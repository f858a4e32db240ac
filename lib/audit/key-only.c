#include "audit/key-only.h"

#include "audit/ledger-keys.h"
#include "crypto/secret.h"
#include "format/entry.h"

typedef struct {
    QlAttempt *attempt;
    QlLedgerKeys *keys;
    bool has_authentic, has_stranger;
    QlId stranger;
} Reading;

/* The chain that this line opens, if it is an authentic open entry. */
static QlListedChain *chain_of(Reading *reading, QlSpan line, QlRecord *record)
{
    QlBlock state;
    if (!ql_span_starts(line, QL_CONTROL_PREFIX "open ") || !ql_record_parse(line, record) ||
        record->extended || record->layout != QL_LAYOUT_INLINE)
        return NULL;
    if (!ql_id_equal(&record->installation, &reading->attempt->options->key->installation)) {
        reading->has_stranger = true;
        reading->stranger = record->installation;
        return NULL;
    }
    if (!ql_ledger_keys_find(reading->keys, record, &state))
        return NULL;
    QlBlock seed;
    ql_keytree_chain_seed(&state, record->text, &seed);
    QlListedChain *chain = ql_listed_chain_new(record, &seed);
    ql_secret_wipe(&seed, sizeof seed);
    if (!ql_proof_is_authentic(&record->proof, record->text,
                               (QlPlace){&chain->seed, 1, QL_USE_CONTROL}))
        g_clear_pointer(&chain, ql_listed_chain_free);
    reading->has_authentic |= chain != NULL;
    return chain;
}

/* `run` is NULL for a file's first chain. */
static QlRun *add_chain(QlAttempt *attempt, QlRun *run, QlListedChain *chain,
                        const QlRecord *record)
{
    QlListedLog *log =
        ql_checked_ledger_log(attempt->ledger, run ? run->claim.log->name : record->log);
    if (!run) {
        run = ql_run_new(log);
        g_ptr_array_add(attempt->own_runs, run);
        ql_attempt_add_run(attempt, log, run);
    }
    ql_checked_ledger_add(attempt->ledger, log, chain);
    ql_reading_seeds_add(attempt->reading_seeds, chain, record);
    ql_run_add(run, chain);
    return run;
}

/* NULL if it has no chain. */
static QlRun *find_run(Reading *reading, QlSource source, QlReader *reader)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(ql_id_hash, ql_id_equal);
    QlRun *run = NULL;
    QlRecord record;
    for (QlSpan line; ql_reader_offset(reader) < ql_source_furthest(source) &&
                      (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        QlListedChain *chain = chain_of(reading, line, &record);
        if (chain && g_hash_table_contains(seen, &chain->id))
            g_clear_pointer(&chain, ql_listed_chain_free);
        if (!chain)
            continue;
        g_hash_table_add(seen, &chain->id);
        chain->offset = ql_reader_offset(reader) - line.length;
        run = add_chain(reading->attempt, run, chain, &record);
        run->claim.source = source;
    }
    return run;
}

static const char *obstacle_of(const QlKey *key, const QlRun *run)
{
    if (ql_key_is_public(key))
        return "only the ledger leads from a public key to a log's signatures, so nothing in it "
               "can be checked with the key alone";
    return run ? "with the key alone, nothing shows that this is all that was sealed"
               : "it holds no tags of its own, so nothing in it can be checked with the key alone";
}

static void read_file(Reading *reading, QlListed *listed)
{
    QlAttempt *attempt = reading->attempt;
    QlLogFile *file = g_new(QlLogFile, 1);
    *file = (QlLogFile){listed, attempt->own_files->len};
    g_ptr_array_add(attempt->own_files, file);
    ql_credit_earn(&attempt->work.credit, MIN(listed->size, (guint64)1 << 36));
    QlSource source = ql_candidate_of(file, NULL).source;
    int cause;
    g_autoptr(QlReader) reader = ql_source_open(source, &cause);
    const QlRun *run = find_run(reading, source, reader);
    file->owner = run ? run->claim.log : NULL;
    if (cause != 0)
        ql_work_fail(&attempt->work, g_error_new(QL_ERROR, QL_ERROR_IO, "cannot read %s: %s",
                                                 listed->path, g_strerror(cause)));
    ql_findings_add(
        run ? ql_attempt_log(attempt, file->owner)->findings : attempt->findings,
        &(QlDraftFinding){QL_KIND_NO_EVIDENCE, run ? file->owner->name : NULL, listed->path}, "%s",
        obstacle_of(attempt->options->key, run));
}

static bool read_path(Reading *reading, const char *path, GError **error)
{
    g_autofree char *real = ql_file_canonical(path);
    QlListed *listed = ql_listed_new(real);
    if (listed) {
        read_file(reading, listed);
        return true;
    }
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, real);
    if (!names)
        return ql_fail_errno(error, "cannot read %s", path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *child = g_build_filename(real, names->pdata[i], NULL);
        listed = ql_listed_new(child);
        if (listed)
            read_file(reading, listed);
    }
    return true;
}

bool ql_key_only_read(QlAttempt *attempt, GError **error)
{
    const QlAudit *audit = attempt->options;
    if (audit->paths->len == 0)
        return ql_fail(error, QL_ERROR_USAGE,
                       "there is nothing to verify; give evidence, or a file");
    Reading reading = {attempt,
                       ql_ledger_keys_new(audit->key, QL_TREE_SEALING, &attempt->work.credit)};
    bool is_read = true;
    for (guint i = 0; is_read && i < audit->paths->len; i++)
        is_read = read_path(&reading, audit->paths->pdata[i], error);
    ql_ledger_keys_free(reading.keys);
    for (guint i = 0; i < attempt->ledger->logs->len; i++) {
        QlListedLog *log = attempt->ledger->logs->pdata[i];
        log->since = ql_windows_find(audit->windows, log->name);
    }
    if (is_read && attempt->own_files->len == 0)
        return ql_fail(error, QL_ERROR_USAGE,
                       "there is no file in %s; if it is an export, give it as --evidence",
                       (char *)audit->paths->pdata[0]);
    if (is_read && reading.has_stranger && !reading.has_authentic)
        return ql_fail(error, QL_ERROR_KEY,
                       "wrong key: it is for installation %s, but the file says that it is from "
                       "installation %s; give the key that 'quicklog init' wrote there",
                       audit->key->installation_text.text, ql_id_text(&reading.stranger).text);
    return is_read;
}
