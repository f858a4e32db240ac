/* Lists the files in which each selected log's runs may be. */
#include "format/names.h"
#include "verify/select.h"

typedef struct {
    const QlSelection *selection;
    QlCase *audit_case;
    GHashTable *known; /* QlAuditedLog to a table of its QlFile by inode */
} Gathering;

static QlAuditedLog *selected_log(const Gathering *gathering, const char *name)
{
    QlAuditedLog *log =
        name ? g_hash_table_lookup(gathering->audit_case->logs_by_name, name) : NULL;
    return log && log->is_selected ? log : NULL;
}

static GHashTable *files_of(Gathering *gathering, QlAuditedLog *log)
{
    GHashTable *files = g_hash_table_lookup(gathering->known, log);
    if (!files) {
        files = g_hash_table_new(ql_listed_hash, ql_listed_equal);
        g_hash_table_insert(gathering->known, log, files);
    }
    return files;
}

static QlFile *new_file(Gathering *gathering, const QlListed *listed, bool is_loose)
{
    QlFile *file = ql_case_add_file(gathering->audit_case, listed);
    file->is_loose = is_loose;
    ql_credit_earn(&gathering->audit_case->credit, MIN(listed->size, (guint64)1 << 36));
    return file;
}

static void attach(Gathering *gathering, QlAuditedLog *log, QlFile *file)
{
    g_hash_table_insert(files_of(gathering, log), (gpointer)file->listed, file);
    g_ptr_array_add(log->files, file);
    if (!file->last_log || strcmp(log->name, file->last_log->name) > 0)
        file->last_log = log;
}

/* Two names for one inode are one file, which goes by the log's own name if it has that. */
static void add_own(Gathering *gathering, QlAuditedLog *log, const QlListed *listed, bool is_loose)
{
    QlFile *file = g_hash_table_lookup(files_of(gathering, log), listed);
    if (!file) {
        file = new_file(gathering, listed, is_loose);
        attach(gathering, log, file);
    }
    if (g_str_equal(ql_name_base(listed->path), ql_name_base(log->name))) {
        file->listed = listed;
        file->is_exact = true;
    }
}

static void add_away(Gathering *gathering, const QlListed *listed, bool is_loose)
{
    QlFile *file = NULL;
    for (guint i = 0; listed->like && i < listed->like->len; i++) {
        QlAuditedLog *log = selected_log(gathering, listed->like->pdata[i]);
        if (!log || g_hash_table_contains(files_of(gathering, log), listed))
            continue;
        file = file ? file : new_file(gathering, listed, is_loose);
        file->is_away = true;
        attach(gathering, log, file);
    }
}

/* NULL for a log whose files the snapshot has listed. */
static char *home_of(const QlSelection *selection, const QlAuditedLog *log)
{
    const char *home = g_hash_table_lookup(selection->homes, log);
    g_autofree char *own = g_path_get_dirname(log->name);
    return home || !selection->export ? g_strdup(home)
                                      : g_build_filename(selection->export, QL_DIR_LOGS, own, NULL);
}

static bool list_home(Gathering *gathering, const char *dir, const char *own, GError **error)
{
    GPtrArray *all = gathering->audit_case->listed;
    guint first = all->len;
    if (!ql_listing_add(all, gathering->audit_case->catalog, dir, own, false, error))
        return false;
    for (guint i = first; i < all->len; i++) {
        const QlListed *listed = all->pdata[i];
        QlAuditedLog *log = selected_log(gathering, listed->log);
        g_autofree char *home = log ? home_of(gathering->selection, log) : NULL;
        if (g_strcmp0(home, dir) == 0)
            add_own(gathering, log, listed,
                    g_hash_table_contains(gathering->selection->homes, log));
    }
    return true;
}

static bool list_homes(Gathering *gathering, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *logs = gathering->audit_case->logs;
    for (guint i = 0; i < logs->len; i++) {
        const QlAuditedLog *log = logs->pdata[i];
        g_autofree char *home = log->is_selected ? home_of(gathering->selection, log) : NULL;
        g_autofree char *own = g_path_get_dirname(log->name);
        if (home && g_hash_table_add(done, g_strconcat(home, "//", own, NULL)) &&
            !list_home(gathering, home, own, error))
            return false;
    }
    return true;
}

static void take_snapshot_files(Gathering *gathering, const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        const QlListed *listed = files->pdata[i];
        QlAuditedLog *log = selected_log(gathering, listed->log);
        if (log && !g_hash_table_contains(gathering->selection->homes, log))
            add_own(gathering, log, listed, false);
    }
    for (guint i = 0; i < files->len; i++)
        add_away(gathering, files->pdata[i], false);
}

static bool search(Gathering *gathering, const char *dir, bool is_loose, GError **error)
{
    GPtrArray *all = gathering->audit_case->listed;
    guint first = all->len;
    bool is_listed = ql_listing_add(all, gathering->audit_case->catalog, dir, is_loose ? dir : NULL,
                                    true, error);
    for (guint i = first; i < all->len; i++)
        add_away(gathering, all->pdata[i], is_loose);
    return is_listed;
}

static bool search_beside_export(Gathering *gathering, GError **error)
{
    const QlSelection *selection = gathering->selection;
    for (guint i = 0; i < selection->search->len; i++)
        if (!search(gathering, selection->search->pdata[i], true, error))
            return false;
    g_autoptr(GPtrArray) found = ql_file_list(gathering->audit_case->evidence->dir, QL_DIR_FOUND);
    for (guint i = 0; found && i < found->len; i++) {
        g_autofree char *dir =
            g_build_filename(selection->export, QL_DIR_FOUND, found->pdata[i], NULL);
        if (!search(gathering, dir, false, error))
            return false;
    }
    return true;
}

static void mark_given(Gathering *gathering, const QlGiven *given)
{
    QlFile *file = g_hash_table_lookup(files_of(gathering, given->log), given->listed);
    if (!file) {
        file = new_file(gathering, given->listed, true);
        file->is_away = true;
        attach(gathering, given->log, file);
    }
    file->is_given = true;
}

bool ql_selection_gather(const QlSelection *selection, GError **error)
{
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    Gathering gathering = {selection, selection->audit_case, known};
    if (!list_homes(&gathering, error) ||
        (selection->export && !search_beside_export(&gathering, error)))
        return false;
    if (!selection->export)
        take_snapshot_files(&gathering, selection->audit_case->evidence->files);
    for (guint i = 0; i < selection->given->len; i++)
        mark_given(&gathering, &g_array_index(selection->given, QlGiven, i));
    return true;
}
