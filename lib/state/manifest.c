#include "state/manifest.h"

#include "format/entry.h"

/* The auditor's clock may be this far behind the host's. */
#define SKEW_SECONDS 300

typedef struct {
    const QlExport *request;
    const QlEvidence *evidence;
    QlTimeline *timeline;
    GHashTable *logs;   /* the chosen ones, by name */
    GHashTable *chains; /* theirs, by id */
} Selection;

static void free_log(gpointer data)
{
    QlManifestLog *log = data;
    g_ptr_array_unref(log->chains);
    g_ptr_array_unref(log->files);
    g_free(log->name);
    g_free(log);
}

/* NULL if it is not chosen. */
static QlManifestLog *log_named(Selection *selection, const char *name)
{
    QlManifestLog *log = g_hash_table_lookup(selection->logs, name);
    const GPtrArray *globs = selection->request->globs;
    if (log || (globs->len > 0 && !ql_globs_match(globs, name)))
        return log;
    log = g_new(QlManifestLog, 1);
    *log =
        (QlManifestLog){g_strdup(name), g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()};
    g_hash_table_insert(selection->logs, log->name, log);
    return log;
}

static QlManifestChain *unended(const Selection *selection, const QlId *id)
{
    QlManifestChain *chain = g_hash_table_lookup(selection->chains, id);
    return chain && !chain->is_ended ? chain : NULL;
}

static QlManifestChain *take_end(const Selection *selection, QlSpan line)
{
    QlMark end;
    QlManifestChain *chain = ql_mark_parse(line, &end) ? unended(selection, &end.chain) : NULL;
    if (chain) {
        chain->end = end;
        chain->has_end = true;
    }
    return chain;
}

static void take_record(const QlRecord *record, gpointer data)
{
    Selection *selection = data;
    QlStamp at = ql_timeline_add(selection->timeline, record->time, false);
    QlManifestLog *log = record->kind == QL_RECORD_OPEN ? log_named(selection, record->log) : NULL;
    if (log) {
        QlManifestChain *chain = g_new(QlManifestChain, 1);
        *chain =
            (QlManifestChain){record->chain, record->layout, record->scheme, record->offset, at};
        g_ptr_array_add(log->chains, chain);
        g_hash_table_insert(selection->chains, &chain->id, chain);
    }
    QlManifestChain *ended = record->kind == QL_RECORD_CLOSE ? take_end(selection, record->enclosed)
                             : record->kind == QL_RECORD_LOST ? unended(selection, &record->chain)
                                                              : NULL;
    if (ended) {
        ended->is_ended = true;
        ended->ended = at;
    }
}

static void take_heads(const Selection *selection)
{
    for (QlSpan rest = ql_span_of_bytes(selection->evidence->heads); rest.length > 0;) {
        QlSpan line = ql_first_line(rest);
        take_end(selection, line);
        rest = ql_span_from(rest, line.length);
    }
}

static void offer_file(Selection *selection, const char *name, QlListed *file)
{
    QlManifestLog *log = log_named(selection, name);
    if (log)
        g_ptr_array_add(log->files, file);
}

static void take_files(Selection *selection)
{
    for (guint i = 0; i < selection->evidence->files->len; i++) {
        QlListed *file = selection->evidence->files->pdata[i];
        if (file->log)
            offer_file(selection, file->log, file);
        for (guint k = 0; file->like && k < file->like->len; k++)
            offer_file(selection, file->like->pdata[k], file);
    }
}

static guint count_expired(const Selection *selection, const QlManifestLog *log)
{
    gint64 since = ql_windows_find(selection->request->windows, log->name);
    guint count = 0;
    for (; count < log->chains->len; count++) {
        const QlManifestChain *chain = log->chains->pdata[count];
        gint64 latest = ql_chain_latest(selection->timeline, &chain->opened,
                                        chain->is_ended ? &chain->ended : NULL, QL_LANE_ACCEPTED);
        if (latest + SKEW_SECONDS >= since)
            break;
    }
    return count;
}

/* The file with an idle log's own name is checked even when all of it has expired. */
static guint start_of_last_file(const QlManifestLog *log)
{
    guint first = log->chains->len - 1;
    while (first > 0 && ((QlManifestChain *)log->chains->pdata[first])->offset > 0)
        first--;
    return first;
}

static void add_log(const Selection *selection, QlManifestLog *log, QlManifest *manifest)
{
    guint first = count_expired(selection, log);
    if (first > 0 && !ql_chain_starts_narrow(selection->evidence, log, first))
        first = 0;
    if (first > 0 && first == log->chains->len)
        first = start_of_last_file(log);
    for (guint i = first; i < log->chains->len; i++)
        g_array_append_val(manifest->chains, ((QlManifestChain *)log->chains->pdata[i])->id);
    for (guint i = 0; i < log->files->len; i++)
        g_hash_table_add(manifest->files, log->files->pdata[i]);
    manifest->logs += log->chains->len > 0;
}

static bool check_globs(const Selection *selection, GError **error)
{
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(selection->logs, NULL);
    for (guint i = 0; i < selection->request->globs->len; i++) {
        const char *glob = selection->request->globs->pdata[i];
        const char **name = names;
        while (*name && !ql_glob_matches(glob, *name))
            name++;
        if (!*name)
            return ql_fail(error, QL_ERROR_USAGE, QL_NO_SUCH_LOG, glob);
    }
    return true;
}

QlManifest *ql_manifest_new(const QlExport *request, const QlEvidence *evidence, GError **error)
{
    g_autoptr(QlTimeline) timeline = ql_timeline_new();
    g_autoptr(GHashTable) logs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_log);
    g_autoptr(GHashTable) chains = g_hash_table_new(ql_id_hash, ql_id_equal);
    Selection selection = {request, evidence, timeline, logs, chains};
    if (!ql_evidence_skim(evidence, 1, take_record, &selection, error) ||
        !check_globs(&selection, error))
        return NULL;
    take_heads(&selection);
    take_files(&selection);
    QlManifest *manifest = g_new(QlManifest, 1);
    *manifest =
        (QlManifest){0, g_array_new(FALSE, FALSE, sizeof(QlId)), g_hash_table_new(NULL, NULL)};
    GHashTableIter each;
    g_hash_table_iter_init(&each, logs);
    for (gpointer log; g_hash_table_iter_next(&each, NULL, &log);)
        add_log(&selection, log, manifest);
    return manifest;
}

void ql_manifest_free(QlManifest *manifest)
{
    g_array_unref(manifest->chains);
    g_hash_table_unref(manifest->files);
    g_free(manifest);
}
