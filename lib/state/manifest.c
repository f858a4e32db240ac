#include "state/manifest.h"

#include "state/runs.h"

/* The auditor's clock may be this far behind the host's. */
#define SKEW_SECONDS 300

typedef struct {
    const QlExport *request;
    const QlLedgerIndex *index;
    GHashTable *files, *chains; /* what goes in: sets of QlListed, and of QlIndexedChain */
} Selection;

static void add_all(GHashTable *set, const GPtrArray *items)
{
    for (guint i = 0; i < items->len; i++)
        g_hash_table_add(set, items->pdata[i]);
}

static bool has_any(GHashTable *set, const GPtrArray *items)
{
    for (guint i = 0; i < items->len; i++)
        if (g_hash_table_contains(set, items->pdata[i]))
            return true;
    return false;
}

/* Chains expire oldest first, so this adds the first that has not, and all after it. Returns
 * whether that is all of them. */
static bool add_unexpired_chains(Selection *selection, const QlIndexedLog *log)
{
    gint64 since = ql_windows_find(selection->request->windows, log->name);
    guint expired = 0;
    for (; expired < log->chains->len; expired++) {
        const QlIndexedChain *chain = log->chains->pdata[expired];
        gint64 latest = ql_chain_latest(selection->index->timeline, &chain->opened,
                                        chain->is_ended ? &chain->ended : NULL, QL_LANE_ACCEPTED);
        if (latest + SKEW_SECONDS >= since)
            break;
    }
    for (guint i = expired; i < log->chains->len; i++)
        g_hash_table_add(selection->chains, log->chains->pdata[i]);
    return expired == 0;
}

/* The file with the log's own name is checked even when all of it has expired. */
static void add_own_and_unknown(Selection *selection, const QlIndexedLog *log, GHashTable *unknown)
{
    for (guint i = 0; i < log->files->len; i++) {
        QlListed *file = log->files->pdata[i];
        if (g_str_equal(file->path, log->name) || g_hash_table_contains(unknown, file))
            g_hash_table_add(selection->files, file);
    }
}

/* If text in the window is not found, the auditor gets every file to look in. */
static void add_files_of_run(Selection *selection, const QlHostRun *run)
{
    if (has_any(selection->chains, run->chains))
        add_all(selection->files, run->is_found || run->length == 0 ? run->files : run->log->files);
}

/* For logs that have expired chains. */
static void add_narrowed(Selection *selection, const QlEvidence *evidence, const GPtrArray *logs)
{
    g_autoptr(GPtrArray) runs = ql_host_runs_new(evidence, logs);
    g_autoptr(GHashTable) unknown = ql_runs_find_files(runs);
    for (guint i = 0; i < logs->len; i++)
        add_own_and_unknown(selection, logs->pdata[i], unknown);
    for (guint i = 0; i < runs->len; i++)
        add_files_of_run(selection, runs->pdata[i]);
    for (guint i = 0; i < runs->len; i++) {
        const QlHostRun *run = runs->pdata[i];
        if (has_any(selection->files, run->files))
            add_all(selection->chains, run->chains);
    }
}

static void select_from(Selection *selection, const QlEvidence *evidence, const GPtrArray *logs)
{
    g_autoptr(GPtrArray) narrowed = g_ptr_array_new();
    for (guint i = 0; i < logs->len; i++) {
        QlIndexedLog *log = logs->pdata[i];
        if (add_unexpired_chains(selection, log))
            add_all(selection->files, log->files);
        else
            g_ptr_array_add(narrowed, log);
    }
    add_narrowed(selection, evidence, narrowed);
}

static bool check_glob(const char *glob, const GPtrArray *logs, GError **error)
{
    for (guint i = 0; i < logs->len; i++)
        if (ql_glob_matches(glob, ((QlIndexedLog *)logs->pdata[i])->name))
            return true;
    return ql_fail(error, QL_ERROR_USAGE, QL_NO_SUCH_LOG, glob);
}

static GPtrArray *choose_logs(const QlLedgerIndex *index, const GPtrArray *globs, GError **error)
{
    g_autoptr(GPtrArray) logs = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, index->logs);
    for (gpointer name, log; g_hash_table_iter_next(&each, &name, &log);)
        if (globs->len == 0 || ql_globs_match(globs, name))
            g_ptr_array_add(logs, log);
    for (guint i = 0; i < globs->len; i++)
        if (!check_glob(globs->pdata[i], logs, error))
            return NULL;
    return g_steal_pointer(&logs);
}

static void list_log(QlManifest *manifest, const QlIndexedLog *log, GHashTable *chains)
{
    for (guint i = 0; i < log->chains->len; i++)
        if (g_hash_table_contains(chains, log->chains->pdata[i]))
            g_array_append_val(manifest->chains, ((QlIndexedChain *)log->chains->pdata[i])->id);
    manifest->logs += log->chains->len > 0;
}

QlManifest *ql_manifest_new(const QlExport *request, const QlEvidence *evidence, GError **error)
{
    g_autoptr(QlLedgerIndex) index = ql_ledger_index_new(evidence, error);
    g_autoptr(GPtrArray) logs = index ? choose_logs(index, request->globs, error) : NULL;
    if (!logs)
        return NULL;
    QlManifest *manifest = g_new(QlManifest, 1);
    *manifest =
        (QlManifest){0, g_array_new(FALSE, FALSE, sizeof(QlId)), g_hash_table_new(NULL, NULL)};
    g_autoptr(GHashTable) chains = g_hash_table_new(NULL, NULL);
    select_from(&(Selection){request, index, manifest->files, chains}, evidence, logs);
    for (guint i = 0; i < logs->len; i++)
        list_log(manifest, logs->pdata[i], chains);
    return manifest;
}

void ql_manifest_free(QlManifest *manifest)
{
    g_array_unref(manifest->chains);
    g_hash_table_unref(manifest->files);
    g_free(manifest);
}
