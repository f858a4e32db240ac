#include "verify/alone.h"

#include "format/entry.h"
#include "verify/decipher.h"
#include "verify/seeker.h"
#include "verify/source.h"

typedef struct {
    QlCase *audit_case;
    QlSeeker *seeker;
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
    if (!ql_id_equal(&record->installation, &reading->audit_case->audit->key->installation)) {
        reading->has_stranger = true;
        reading->stranger = record->installation;
        return NULL;
    }
    if (!ql_seeker_find(reading->seeker, record, &state))
        return NULL;
    QlListedChain *chain = ql_listed_chain_new(record, &state);
    if (!ql_proof_is_authentic(&record->proof, record->text,
                               (QlPlace){&chain->seed, 1, QL_USE_CONTROL}))
        g_clear_pointer(&chain, ql_listed_chain_free);
    reading->has_authentic |= chain != NULL;
    return chain;
}

static void add_chain(Reading *reading, QlFile *file, QlListedChain *chain, const char *name)
{
    if (!file->run) {
        QlAuditedLog *log = ql_case_log(reading->audit_case, name);
        log->is_selected = true;
        file->run = ql_run_new(reading->audit_case, log);
        file->run->file = file;
    }
    g_ptr_array_add(file->run->log->chains, chain);
    ql_run_add(file->run, chain);
}

static const char *obstacle_of(const QlCase *audit_case, const QlFile *file)
{
    if (ql_key_is_public(audit_case->audit->key))
        return "only the ledger leads from a public key to a log's signatures, so nothing in it "
               "can be checked with the key alone";
    return file->run
               ? "with the key alone, nothing shows that this is all that was sealed"
               : "it holds no tags of its own, so nothing in it can be checked with the key alone";
}

static void read_file(Reading *reading, QlListed *listed)
{
    QlCase *audit_case = reading->audit_case;
    g_ptr_array_add(audit_case->listed, listed);
    ql_credit_earn(&audit_case->credit, MIN(listed->size, (guint64)1 << 36));
    QlFile *file = ql_case_add_file(audit_case, listed);
    QlReader *reader = ql_source_open(audit_case, file);
    g_autoptr(GHashTable) seen = g_hash_table_new(ql_id_hash, ql_id_equal);
    QlRecord record;
    for (QlSpan line; ql_reader_offset(reader) < ql_file_furthest(file) &&
                      (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;) {
        QlListedChain *chain = chain_of(reading, line, &record);
        if (chain && g_hash_table_contains(seen, &chain->id))
            g_clear_pointer(&chain, ql_listed_chain_free);
        if (!chain)
            continue;
        g_hash_table_add(seen, &chain->id);
        ql_decipher_unlock(audit_case, chain, &record);
        chain->offset = ql_reader_offset(reader) - line.length;
        add_chain(reading, file, chain, record.log);
    }
    ql_source_close(audit_case, file, reader);
    ql_findings_add(file->run ? file->run->findings : audit_case->findings,
                    &(QlDraftFinding){QL_KIND_NO_EVIDENCE, file->run ? file->run->log->name : NULL,
                                      listed->path},
                    "%s", obstacle_of(audit_case, file));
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

bool ql_alone_read(QlCase *audit_case, GError **error)
{
    const QlAudit *audit = audit_case->audit;
    if (audit->paths->len == 0)
        return ql_fail(error, QL_ERROR_USAGE,
                       "there is nothing to verify; give evidence, or a file");
    Reading reading = {audit_case, ql_seeker_new(audit->key, QL_TREE_SEALING, &audit_case->credit)};
    bool is_read = true;
    for (guint i = 0; is_read && i < audit->paths->len; i++)
        is_read = read_path(&reading, audit->paths->pdata[i], error);
    ql_seeker_free(reading.seeker);
    if (is_read && audit_case->files->len == 0)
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
