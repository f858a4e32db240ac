/* An audit's settings, and its snapshots when the evidence is a live state directory. */
#include "api/delegate.h"
#include "audit/file-audit.h"
#include "audit/stream/stream-audit.h"
#include "io/anchorfile.h"
#include "state/snapshot.h"

#define MOST_TRIES 20

QlAudit *ql_audit_new(const QlKey *key)
{
    QlAudit *audit = g_new0(QlAudit, 1);
    audit->key = key;
    audit->paths = g_ptr_array_new_with_free_func(g_free);
    audit->globs = g_ptr_array_new_with_free_func(g_free);
    audit->windows = ql_windows_new();
    audit->accepted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    audit->threads = g_get_num_processors();
    return audit;
}

void ql_audit_free(QlAudit *audit)
{
    if (!audit)
        return;
    g_free(audit->evidence);
    g_free(audit->evidence_name);
    g_free(audit->challenge);
    g_free(audit->anchor);
    g_ptr_array_unref(audit->paths);
    g_ptr_array_unref(audit->globs);
    g_array_unref(audit->windows);
    g_hash_table_unref(audit->accepted);
    g_clear_pointer(&audit->expected, g_hash_table_unref);
    g_free(audit);
}

void ql_audit_set_evidence(QlAudit *audit, const char *dir)
{
    g_free(audit->evidence);
    audit->evidence = g_strdup(dir);
}

void ql_audit_add_path(QlAudit *audit, const char *path)
{
    g_ptr_array_add(audit->paths, g_strdup(path));
}

void ql_audit_add_since(QlAudit *audit, const char *glob, gint64 time)
{
    ql_windows_add(audit->windows, glob, time);
}

void ql_audit_accept(QlAudit *audit, const char *id)
{
    g_hash_table_add(audit->accepted, g_strdup(id));
}

void ql_audit_set_threads(QlAudit *audit, guint threads)
{
    audit->threads = threads > 0 ? threads : g_get_num_processors();
}

void ql_audit_set_entry_func(QlAudit *audit, QlEntryFunc func, gpointer data)
{
    audit->entry_func = func;
    audit->entry_data = data;
}

void ql_audit_set_progress_func(QlAudit *audit, QlProgressFunc func, gpointer data)
{
    audit->progress_func = func;
    audit->progress_data = data;
}

void ql_audit_set_detail(QlAudit *audit, gboolean detail)
{
    audit->wants_detail = detail;
}

void ql_audit_set_choose_func(QlAudit *audit, QlChooseFunc func, gpointer data)
{
    audit->choose_func = func;
    audit->choose_data = data;
}

static QlEvidence *open_evidence(const QlAudit *audit, GError **error)
{
    const char *dir = audit->evidence;
    g_auto(GStrv) search_dirs = ql_choice_dirs(audit);
    gint64 time;
    return ql_state_is_live(dir) ? ql_snapshot_take(dir, audit->challenge,
                                                    (const char *const *)search_dirs, &time, error)
                                 : ql_evidence_open(dir, error);
}

static bool was_overtaken(const QlAttempt *attempt)
{
    const QlEvidence *evidence = attempt->work.evidence;
    return attempt->report->verdict != QL_INTACT && evidence && evidence->heads &&
           ql_snapshot_is_overtaken(evidence);
}

static QlAnchorFile *open_anchor(const QlAudit *audit, GError **error)
{
    const QlKey *key = audit->key;
    if (!audit->evidence || ql_key_chain(key)) {
        ql_fail(error, QL_ERROR_USAGE, "an anchor needs --evidence, and the key of a whole host");
        return NULL;
    }
    g_autoptr(QlAnchorFile) file = ql_anchor_file_open(audit->anchor, error);
    const QlAnchor *anchor = file ? file->anchor : NULL;
    if (!anchor || (g_str_equal(anchor->host, key->host) &&
                    ql_id_equal(&anchor->installation, &key->installation)))
        return g_steal_pointer(&file);
    ql_fail(error, QL_ERROR_KEY,
            "the anchor %s is of host %s, installation %s, but this audit is of host %s, "
            "installation %s; if you replaced the installation, keep that anchor with the old key "
            "and start a new one",
            audit->anchor, anchor->host, ql_id_text(&anchor->installation).text, key->host,
            ql_key_installation(key));
    return NULL;
}

static bool advance_anchor(QlAnchorFile *file, const QlAttempt *attempt, GError **error)
{
    g_autoptr(QlAnchor) next =
        file ? ql_anchor_check_next(attempt->anchor_check, attempt->ledger, attempt->options->key)
             : NULL;
    return !next || ql_anchor_file_save(file, next, error);
}

static QlReport *run_bound(const QlAudit *audit, bool is_named, GError **error)
{
    g_autoptr(QlAnchorFile) file = audit->anchor ? open_anchor(audit, error) : NULL;
    if (audit->anchor && !file)
        return NULL;
    /* Entries that have been delivered cannot be taken back. */
    for (unsigned tries = audit->entry_func ? 1 : MOST_TRIES; tries > 0; tries--) {
        g_autoptr(QlEvidence) evidence = audit->evidence ? open_evidence(audit, error) : NULL;
        if (audit->evidence && !evidence)
            return NULL;
        g_autoptr(QlAttempt) attempt = ql_attempt_new(audit, evidence, is_named);
        if (file)
            ql_attempt_keep_anchor(attempt, file->anchor);
        if (!ql_file_audit_run(attempt, error))
            return NULL;
        if (!was_overtaken(attempt))
            return advance_anchor(file, attempt, error) ? g_steal_pointer(&attempt->report) : NULL;
    }
    ql_fail(error, QL_ERROR_BUSY,
            "a log was emptied while it was being read; try again, or verify an export");
    return NULL;
}

QlReport *ql_audit_run(QlAudit *audit, GError **error)
{
    if (!ql_backend_name(error) || !ql_key_check_verifies(audit->key, error))
        return NULL;
    if (audit->is_stream)
        return ql_stream_audit_run(audit, error);
    if (audit->choose_func && !ql_key_check_public(audit->key, error))
        return NULL;
    if (ql_key_chain(audit->key) && !audit->evidence) {
        ql_fail(error, QL_ERROR_USAGE,
                "a chain's key needs the evidence too; give it with --evidence");
        return NULL;
    }
    if (audit->globs->len > 0 && !audit->evidence) {
        ql_fail(error, QL_ERROR_USAGE,
                "--log chooses among the ledger's logs; give --evidence too");
        return NULL;
    }
    if (ql_key_installation(audit->key))
        return run_bound(audit, true, error);
    if (!audit->evidence) {
        ql_fail(error, QL_ERROR_USAGE,
                "with no evidence, this key needs --host and --installation; for a collector's "
                "file of tagged messages, give --stream");
        return NULL;
    }
    g_autoptr(QlKey) key = ql_key_bind(audit->key, audit->evidence, error);
    QlAudit bound = *audit;
    bound.key = key;
    return key ? run_bound(&bound, false, error) : NULL;
}
