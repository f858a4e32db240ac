#include "audit/select.h"

#include "format/names.h"

typedef struct {
    const QlAudit *options;
    const QlCheckedLedger *ledger;
    QlLocator *locator;
    QlChoice *choice;
    QlSelection *selection; /* the choice's */
} Choosing;

static void select_log(Choosing *choosing, const QlListedLog *log)
{
    g_hash_table_add(choosing->selection->logs, (gpointer)log);
}

/* Canonical, but for a link that is its last part. */
static char *spelled(const char *path)
{
    g_autofree char *dir = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *real = ql_file_canonical(dir);
    return g_build_filename(real, base, NULL);
}

GStrv ql_choice_dirs(const QlAudit *options)
{
    g_autoptr(GStrvBuilder) dirs = g_strv_builder_new();
    for (guint i = 0; i < options->paths->len; i++) {
        const char *path = options->paths->pdata[i];
        g_autofree char *dir =
            g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
        g_strv_builder_add(dirs, dir);
    }
    return g_strv_builder_end(dirs);
}

static bool is_in_export(const Choosing *choosing, const char *path)
{
    return choosing->selection->export && ql_path_is_within(path, choosing->selection->export);
}

/* The directory on the host that this one is, or is the export's copy of. */
static const char *host_dir(const Choosing *choosing, const char *dir)
{
    const char *export = choosing->selection->export;
    const char *within = export && ql_path_is_within(dir, export) ? dir + strlen(export) : "";
    if (!ql_path_is_within(within, "/" QL_DIR_LOGS))
        return dir;
    within += strlen("/" QL_DIR_LOGS);
    return within[0] ? within : "/";
}

static const QlListedLog *log_named(const Choosing *choosing, const char *name)
{
    return name ? g_hash_table_lookup(choosing->ledger->logs_by_name, name) : NULL;
}

/* What the auditor points at is checked, in place of the evidence's own copy. */
static void set_home(Choosing *choosing, const QlListedLog *log, const char *dir)
{
    g_autofree char *own = g_path_get_dirname(log->name);
    if (!is_in_export(choosing, dir) && (choosing->selection->export || !g_str_equal(dir, own)))
        g_hash_table_replace(choosing->selection->homes, (gpointer)log, g_strdup(dir));
}

static void add_search(Choosing *choosing, const char *dir)
{
    if (!is_in_export(choosing, dir) &&
        !g_ptr_array_find_with_equal_func(choosing->selection->search, dir, g_str_equal, NULL))
        g_ptr_array_add(choosing->selection->search, g_strdup(dir));
}

/* As when rotation has moved it to a folder named by its date. */
static bool starts_earlier_run(const Choosing *choosing, const char *path, const QlListedLog *log)
{
    QlListed *listed = ql_listed_new(path);
    QlLogFile file = {listed};
    QlCandidate candidate = listed ? ql_candidate_of(&file, NULL) : (QlCandidate){0};
    const GPtrArray *runs = ql_locator_runs(choosing->locator, log);
    guint after = runs->len;
    while (after > 0 && !ql_candidate_starts(ql_locator_work(choosing->locator), &candidate,
                                             runs->pdata[after - 1]))
        after--;
    g_clear_pointer(&listed, ql_listed_free);
    return after > 0 && after < runs->len;
}

/* In a directory above the log, a file of that name is some other log. */
static bool holds_copy_of(const Choosing *choosing, const char *dir, const QlListedLog *log)
{
    const QlCatalog *catalog = choosing->ledger->catalog;
    const char *base = ql_name_base(log->name);
    const GPtrArray *like = ql_catalog_logs_like(catalog, base);
    g_autofree char *path = g_build_filename(dir, base, NULL);
    return like && like->len == 1 && !ql_path_is_within(log->name, dir) &&
           !ql_catalog_log_in(catalog, dir, base) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           !starts_earlier_run(choosing, path, log);
}

static void take_dir(Choosing *choosing, const char *dir)
{
    const GPtrArray *logs = choosing->ledger->logs;
    const GPtrArray *globs = choosing->options->globs;
    for (guint i = 0; i < logs->len; i++) {
        const QlListedLog *log = logs->pdata[i];
        g_autofree char *own = g_path_get_dirname(log->name);
        if (globs->len == 0 || ql_globs_match(globs, log->name))
            select_log(choosing, log);
        if (dir && (g_str_equal(dir, own) || holds_copy_of(choosing, dir, log)))
            set_home(choosing, log, dir);
    }
    if (dir)
        add_search(choosing, dir);
}

/* Selects every log of its directory that the file's name fits, and returns the longest. */
static const QlListedLog *select_by_name(Choosing *choosing, const char *path)
{
    g_autofree char *dir = g_path_get_dirname(path);
    g_autoptr(GPtrArray) origins = ql_name_origins(ql_name_base(path));
    const QlListedLog *longest = NULL;
    for (guint i = 0; i < origins->len; i++) {
        g_autofree char *name = g_build_filename(host_dir(choosing, dir), origins->pdata[i], NULL);
        const QlListedLog *log = log_named(choosing, name);
        if (!log)
            continue;
        select_log(choosing, log);
        set_home(choosing, log, dir);
        longest = longest ? longest : log;
    }
    return longest;
}

static const QlListedLog *log_by_content(const Choosing *choosing, const QlListed *listed)
{
    QlCandidate candidate = ql_candidate_of(&(QlLogFile){listed}, NULL);
    const QlClaim *claim =
        candidate.has_first ? ql_locator_find(choosing->locator, candidate.first, NULL) : NULL;
    return claim ? claim->log : NULL;
}

/* For a file outside the directories of the logs that it is named after. */
static const QlListedLog *select_stray(Choosing *choosing, const char *path, const QlListed *listed)
{
    const char *base = ql_name_base(path);
    g_autofree char *dir = g_path_get_dirname(path);
    const GPtrArray *like = ql_catalog_logs_like(choosing->ledger->catalog, base);
    const QlListedLog *log = like && like->len == 1 ? log_named(choosing, like->pdata[0]) : NULL;
    if (!log && listed)
        log = log_by_content(choosing, listed);
    add_search(choosing, dir);
    if (!log) {
        for (guint i = like ? like->len : 0; i-- > 0;) {
            const QlListedLog *each = log_named(choosing, like->pdata[i]);
            log = each ? each : log;
            if (each)
                select_log(choosing, each);
        }
        return log;
    }
    select_log(choosing, log);
    if (g_str_equal(base, ql_name_base(log->name)))
        set_home(choosing, log, dir);
    return log;
}

static bool take_file(Choosing *choosing, const char *path, bool exists, GError **error)
{
    g_autofree char *name = spelled(path);
    g_autofree char *real = ql_file_canonical(path);
    QlListed *listed = exists ? ql_listed_new(name) : NULL;
    if (listed)
        g_ptr_array_add(choosing->choice->files, listed);
    const QlListedLog *log = select_by_name(choosing, name);
    log = log ? log : select_by_name(choosing, real);
    log = log ? log : select_stray(choosing, name, listed);
    if (!listed && !log)
        return ql_fail(
            error, QL_ERROR_USAGE,
            "%s does not exist, and is not a log in the ledger; 'quicklog tree' lists the logs",
            path);
    if (!listed && !g_str_equal(ql_name_base(name), ql_name_base(log->name)))
        choosing->choice->absent_path = path;
    if (listed)
        g_array_append_val(choosing->selection->given, ((QlGiven){listed, log}));
    return true;
}

static bool take_path(Choosing *choosing, const char *path, GError **error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return ql_fail_errno(error, "cannot read %s", path);
    if (exists && S_ISDIR(status.st_mode)) {
        g_autofree char *dir = ql_file_canonical(path);
        take_dir(choosing, dir);
        return true;
    }
    if (exists && !S_ISREG(status.st_mode))
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s is neither a regular file nor a directory; give a log's file", path);
    return take_file(choosing, path, exists, error);
}

static const char *find_unmatched_glob(const Choosing *choosing)
{
    const GPtrArray *globs = choosing->options->globs;
    for (guint i = 0; i < globs->len; i++) {
        bool is_matched = false;
        for (guint k = 0; k < choosing->ledger->logs->len && !is_matched; k++)
            is_matched = ql_glob_matches(
                globs->pdata[i], ((const QlListedLog *)choosing->ledger->logs->pdata[k])->name);
        if (!is_matched)
            return globs->pdata[i];
    }
    return NULL;
}

QlChoice *ql_choice_new(const QlAudit *options, const QlCheckedLedger *ledger, QlLocator *locator,
                        GError **error)
{
    const QlEvidence *evidence = ql_locator_work(locator)->evidence;
    g_autoptr(QlChoice) choice = g_new(QlChoice, 1);
    *choice = (QlChoice){
        {g_hash_table_new(NULL, NULL), evidence->heads ? NULL : ql_file_canonical(evidence->path),
         g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new_with_free_func(g_free),
         g_array_new(FALSE, FALSE, sizeof(QlGiven))},
        g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free)};
    Choosing choosing = {options, ledger, locator, choice, &choice->selection};
    if (options->paths->len == 0 || options->globs->len > 0)
        take_dir(&choosing, NULL);
    choice->unmatched_glob = find_unmatched_glob(&choosing);
    for (guint i = 0; i < options->paths->len; i++)
        if (!take_path(&choosing, options->paths->pdata[i], error))
            return NULL;
    return g_steal_pointer(&choice);
}

void ql_choice_free(QlChoice *choice)
{
    g_hash_table_unref(choice->selection.logs);
    g_free(choice->selection.export);
    g_hash_table_unref(choice->selection.homes);
    g_ptr_array_unref(choice->selection.search);
    g_array_unref(choice->selection.given);
    g_ptr_array_unref(choice->files);
    g_free(choice);
}
