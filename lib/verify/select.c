#include "verify/select.h"

#include "format/names.h"
#include "verify/runs.h"
#include "verify/source.h"

/* Canonical, but for a link that is its last part. */
static char *spelled(const char *path)
{
    g_autofree char *dir = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *real = ql_file_canonical(dir);
    return g_build_filename(real, base, NULL);
}

GStrv ql_selection_dirs(const QlAudit *audit)
{
    g_autoptr(GStrvBuilder) dirs = g_strv_builder_new();
    for (guint i = 0; i < audit->paths->len; i++) {
        const char *path = audit->paths->pdata[i];
        g_autofree char *dir =
            g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
        g_strv_builder_add(dirs, dir);
    }
    return g_strv_builder_end(dirs);
}

static bool is_in_export(const QlSelection *selection, const char *path)
{
    return selection->export && ql_path_is_within(path, selection->export);
}

/* The directory on the host that this one is, or is the export's copy of. */
static const char *host_dir(const QlSelection *selection, const char *dir)
{
    const char *export = selection->export;
    const char *within = export && ql_path_is_within(dir, export) ? dir + strlen(export) : "";
    if (!ql_path_is_within(within, "/" QL_DIR_LOGS))
        return dir;
    within += strlen("/" QL_DIR_LOGS);
    return within[0] ? within : "/";
}

static QlAuditedLog *log_named(const QlSelection *selection, const char *name)
{
    return name ? g_hash_table_lookup(selection->audit_case->logs_by_name, name) : NULL;
}

/* What the auditor points at is checked, in place of the evidence's own copy. */
static void set_home(QlSelection *selection, QlAuditedLog *log, const char *dir)
{
    g_autofree char *own = g_path_get_dirname(log->name);
    if (!is_in_export(selection, dir) && (selection->export || !g_str_equal(dir, own)))
        g_hash_table_replace(selection->homes, log, g_strdup(dir));
}

static void add_search(QlSelection *selection, const char *dir)
{
    if (!is_in_export(selection, dir) &&
        !g_ptr_array_find_with_equal_func(selection->search, dir, g_str_equal, NULL))
        g_ptr_array_add(selection->search, g_strdup(dir));
}

/* In a directory above the log, a file of that name is some other log. */
static bool holds_copy_of(const QlSelection *selection, const char *dir, const QlAuditedLog *log)
{
    const QlCatalog *catalog = selection->audit_case->catalog;
    const char *base = ql_name_base(log->name);
    const GPtrArray *like = ql_catalog_logs_like(catalog, base);
    g_autofree char *path = g_build_filename(dir, base, NULL);
    return like && like->len == 1 && !ql_path_is_within(log->name, dir) &&
           !ql_catalog_log_in(catalog, dir, base) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void take_dir(QlSelection *selection, const char *dir)
{
    const GPtrArray *logs = selection->audit_case->logs;
    const GPtrArray *globs = selection->audit_case->audit->globs;
    for (guint i = 0; i < logs->len; i++) {
        QlAuditedLog *log = logs->pdata[i];
        g_autofree char *own = g_path_get_dirname(log->name);
        log->is_selected |= globs->len == 0 || ql_globs_match(globs, log->name);
        if (dir && (g_str_equal(dir, own) || holds_copy_of(selection, dir, log)))
            set_home(selection, log, dir);
    }
    if (dir)
        add_search(selection, dir);
}

/* Selects every log of its directory that the file's name fits, and returns the longest. */
static QlAuditedLog *select_by_name(QlSelection *selection, const char *path)
{
    g_autofree char *dir = g_path_get_dirname(path);
    g_autoptr(GPtrArray) origins = ql_name_origins(ql_name_base(path));
    QlAuditedLog *longest = NULL;
    for (guint i = 0; i < origins->len; i++) {
        g_autofree char *name = g_build_filename(host_dir(selection, dir), origins->pdata[i], NULL);
        QlAuditedLog *log = log_named(selection, name);
        if (!log)
            continue;
        log->is_selected = true;
        set_home(selection, log, dir);
        longest = longest ? longest : log;
    }
    return longest;
}

static QlAuditedLog *log_by_content(const QlSelection *selection, const QlListed *listed)
{
    QlFile file = {listed};
    guint32 lead;
    const QlRun *run = ql_source_fingerprint(selection->audit_case, &file, 0, &lead)
                           ? ql_run_starting_with(selection->audit_case, lead, NULL)
                           : NULL;
    return run ? run->log : NULL;
}

/* For a file outside the directories of the logs that it is named after. */
static QlAuditedLog *select_stray(QlSelection *selection, const char *path, const QlListed *listed)
{
    const char *base = ql_name_base(path);
    g_autofree char *dir = g_path_get_dirname(path);
    const GPtrArray *like = ql_catalog_logs_like(selection->audit_case->catalog, base);
    QlAuditedLog *log = like && like->len == 1 ? log_named(selection, like->pdata[0]) : NULL;
    if (!log && listed)
        log = log_by_content(selection, listed);
    add_search(selection, dir);
    if (!log) {
        for (guint i = like ? like->len : 0; i-- > 0;) {
            QlAuditedLog *each = log_named(selection, like->pdata[i]);
            log = each ? each : log;
            if (each)
                each->is_selected = true;
        }
        return log;
    }
    log->is_selected = true;
    if (g_str_equal(base, ql_name_base(log->name)))
        set_home(selection, log, dir);
    return log;
}

static void report_orphan(QlCase *audit_case, const QlListed *listed)
{
    guint64 lines;
    g_autofree char *text = ql_source_identify(audit_case, &(QlFile){listed}, &lines);
    g_autofree char *identity = g_strjoin(" ", text, listed->path, NULL);
    ql_findings_add(audit_case->findings,
                    &(QlDraftFinding){QL_KIND_UNSEALED, .file = listed->path, .identity = identity},
                    "the ledger lists no log that this file belongs to");
}

static bool take_file(QlSelection *selection, const char *path, bool exists, GError **error)
{
    QlCase *audit_case = selection->audit_case;
    g_autofree char *name = spelled(path);
    g_autofree char *real = ql_file_canonical(path);
    QlListed *listed = exists ? ql_listed_new(name) : NULL;
    if (listed)
        g_ptr_array_add(audit_case->listed, listed);
    QlAuditedLog *log = select_by_name(selection, name);
    log = log ? log : select_by_name(selection, real);
    log = log ? log : select_stray(selection, name, listed);
    if (!listed && !log)
        return ql_fail(
            error, QL_ERROR_USAGE,
            "%s does not exist, and is not a log in the ledger; 'quicklog tree' lists the logs",
            path);
    if (!listed && !g_str_equal(ql_name_base(name), ql_name_base(log->name)))
        audit_case->absent_path = path;
    if (listed && log)
        g_array_append_val(selection->given, ((QlGiven){listed, log}));
    else if (listed)
        report_orphan(audit_case, listed);
    return true;
}

static bool take_path(QlSelection *selection, const char *path, GError **error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return ql_fail_errno(error, "cannot read %s", path);
    if (exists && S_ISDIR(status.st_mode)) {
        g_autofree char *dir = ql_file_canonical(path);
        take_dir(selection, dir);
        return true;
    }
    if (exists && !S_ISREG(status.st_mode))
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s is neither a regular file nor a directory; give a log's file", path);
    return take_file(selection, path, exists, error);
}

static const char *find_unmatched_glob(const QlCase *audit_case)
{
    const GPtrArray *globs = audit_case->audit->globs;
    for (guint i = 0; i < globs->len; i++) {
        bool is_matched = false;
        for (guint k = 0; k < audit_case->logs->len && !is_matched; k++)
            is_matched = ql_glob_matches(globs->pdata[i],
                                         ((QlAuditedLog *)audit_case->logs->pdata[k])->name);
        if (!is_matched)
            return globs->pdata[i];
    }
    return NULL;
}

QlSelection *ql_selection_new(QlCase *audit_case, GError **error)
{
    const QlEvidence *evidence = audit_case->evidence;
    const GPtrArray *paths = audit_case->audit->paths;
    g_autoptr(QlSelection) selection = g_new(QlSelection, 1);
    *selection = (QlSelection){
        audit_case, evidence->heads ? NULL : ql_file_canonical(evidence->path),
        g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new_with_free_func(g_free),
        g_array_new(FALSE, FALSE, sizeof(QlGiven))};
    if (paths->len == 0 || audit_case->audit->globs->len > 0)
        take_dir(selection, NULL);
    audit_case->unmatched_glob = find_unmatched_glob(audit_case);
    for (guint i = 0; i < paths->len; i++)
        if (!take_path(selection, paths->pdata[i], error))
            return NULL;
    return g_steal_pointer(&selection);
}

void ql_selection_free(QlSelection *selection)
{
    g_free(selection->export);
    g_hash_table_unref(selection->homes);
    g_ptr_array_unref(selection->search);
    g_array_unref(selection->given);
    g_free(selection);
}
