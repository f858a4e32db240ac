#include "prove/files.h"

#include "format/names.h"

typedef struct {
    QlLogFiles *files;
    const QlCheckedLedger *ledger;
    const QlSelection *selection;
    const QlDemands *demands;
    QlWork *work;
} Listing;

static QlFilesOfLog *files_of(const Listing *listing, const QlListedLog *log)
{
    return &listing->files->logs[log->index];
}

static const QlListedLog *selected_log(const Listing *listing, const char *name)
{
    const QlListedLog *log = name ? g_hash_table_lookup(listing->ledger->logs_by_name, name) : NULL;
    return log && files_of(listing, log)->is_selected ? log : NULL;
}

static bool is_older(const QlListedLog *log, const QlListedLog *other)
{
    return log->first_volume != other->first_volume ? log->first_volume < other->first_volume
                                                    : log->first_record <= other->first_record;
}

static void compare_ages(Listing *listing, const QlListedLog *log, const char *other)
{
    const QlListedLog *older = g_hash_table_lookup(listing->ledger->logs_by_name, other);
    if (older && older != log && !files_of(listing, log)->older && is_older(older, log) &&
        (files_of(listing, log)->is_selected || files_of(listing, older)->is_selected))
        files_of(listing, log)->older = older;
}

/* A file goes to the log with the longest name, which can so take it from another's audit. In a
 * further directory, that other log may be any. */
static void check_name(Listing *listing, const char *owner, const char *path, bool is_away)
{
    const QlListedLog *log =
        owner ? g_hash_table_lookup(listing->ledger->logs_by_name, owner) : NULL;
    if (!log)
        return;
    g_autofree char *dir = g_path_get_dirname(owner);
    g_autoptr(GPtrArray) origins = ql_name_origins(ql_name_base(path));
    for (guint i = 0; i < origins->len; i++) {
        const char *origin = origins->pdata[i];
        if (ql_name_fit(ql_name_base(path), origin) != QL_NAME_ROTATION ||
            g_str_equal(origin, ql_name_base(owner)))
            continue;
        g_autofree char *name = g_build_filename(dir, origin, NULL);
        compare_ages(listing, log, name);
        const GPtrArray *like =
            is_away ? ql_catalog_logs_like(listing->ledger->catalog, origin) : NULL;
        for (guint k = 0; like && k < like->len; k++)
            compare_ages(listing, log, like->pdata[k]);
    }
}

static QlLogFile *new_file(Listing *listing, const QlListed *listed, bool is_loose)
{
    QlLogFile *file = g_new(QlLogFile, 1);
    *file = (QlLogFile){listed, listing->files->all->len, .is_sibling = listed->is_sibling,
                        .is_loose = is_loose};
    g_ptr_array_add(listing->files->all, file);
    ql_credit_earn(&listing->work->credit, MIN(listed->size, (guint64)1 << 36));
    return file;
}

static void attach(Listing *listing, const QlListedLog *log, QlLogFile *file)
{
    g_hash_table_insert(files_of(listing, log)->by_inode, (gpointer)file->listed, file);
    g_ptr_array_add(files_of(listing, log)->files, file);
    if (!file->owner || strcmp(log->name, file->owner->name) > 0)
        file->owner = log;
}

/* A chain in the window opened less than a day before it, and its file is no older. */
static bool is_passed_over(const Listing *listing, const QlListedLog *log, const QlListed *listed)
{
    return listing->demands->is_recent &&
           listed->mtime / 1000000000 + 2 * QL_DAY_SECONDS < log->since;
}

/* Two names for one inode are one file, which goes by the nearest to the log's own. */
static void add_at_home(Listing *listing, const QlListedLog *log, const QlListed *listed,
                        bool is_loose)
{
    bool is_own = g_str_equal(ql_name_base(listed->path), ql_name_base(log->name));
    if (!is_own && is_passed_over(listing, log, listed))
        return;
    QlLogFile *file = g_hash_table_lookup(files_of(listing, log)->by_inode, listed);
    if (!file)
        attach(listing, log, file = new_file(listing, listed, is_loose));
    if (is_own || (file->is_sibling && !listed->is_sibling)) {
        file->listed = listed;
        file->is_sibling = false;
    }
    if (is_own) {
        file->is_own = true;
        files_of(listing, log)->own = file;
    }
}

/* One that may belong to a log that is not audited need not be proven, so that log must not have
 * been made for the purpose. */
static void add_away(Listing *listing, const QlListed *listed, bool is_loose)
{
    QlLogFile *file = NULL;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; listed->like && i < listed->like->len; i++) {
        check_name(listing, listed->like->pdata[i], listed->path, true);
        const QlListedLog *log = selected_log(listing, listed->like->pdata[i]);
        bool is_audited = log && !files_of(listing, log)->is_idle;
        if (!is_audited)
            g_ptr_array_add(others, listed->like->pdata[i]);
        if (!is_audited || g_hash_table_contains(files_of(listing, log)->by_inode, listed) ||
            is_passed_over(listing, log, listed))
            continue;
        file = file ? file : new_file(listing, listed, is_loose);
        file->is_away = true;
        attach(listing, log, file);
    }
    for (guint i = 0; file && !listed->is_sibling && i < others->len; i++) {
        const QlListedLog *other =
            g_hash_table_lookup(listing->ledger->logs_by_name, others->pdata[i]);
        file->is_sibling = true;
        if (other)
            compare_ages(listing, other, file->owner->name);
    }
}

/* NULL for a log whose files the snapshot has listed. It lists none for a log with no chains. */
static char *home_of(const Listing *listing, const QlListedLog *log)
{
    const QlSelection *selection = listing->selection;
    const char *home = g_hash_table_lookup(selection->homes, log);
    g_autofree char *own = g_path_get_dirname(log->name);
    if (home || !selection->export)
        return g_strdup(home || log->chains->len > 0 ? home : own);
    return g_build_filename(selection->export, QL_DIR_LOGS, own, NULL);
}

static bool list_home(Listing *listing, const char *dir, const char *own, GError **error)
{
    GPtrArray *all = listing->files->listed;
    guint first = all->len;
    if (!ql_listing_add(all, listing->ledger->catalog, dir, own, false, error))
        return false;
    for (guint i = first; i < all->len; i++) {
        const QlListed *listed = all->pdata[i];
        check_name(listing, listed->log, listed->path, false);
        const QlListedLog *log = selected_log(listing, listed->log);
        g_autofree char *home = log ? home_of(listing, log) : NULL;
        if (home && g_str_equal(home, dir))
            add_at_home(listing, log, listed,
                        g_hash_table_contains(listing->selection->homes, log));
    }
    return true;
}

static bool list_homes(Listing *listing, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *logs = listing->ledger->logs;
    for (guint i = 0; i < logs->len; i++) {
        const QlListedLog *log = logs->pdata[i];
        g_autofree char *home = files_of(listing, log)->is_selected ? home_of(listing, log) : NULL;
        g_autofree char *own = g_path_get_dirname(log->name);
        if (home && g_hash_table_add(done, g_strconcat(home, "//", own, NULL)) &&
            !list_home(listing, home, own, error))
            return false;
    }
    const GPtrArray *measured = listing->work->evidence->files;
    for (guint i = 0; measured && i < measured->len; i++) {
        const QlListed *listed = measured->pdata[i];
        check_name(listing, listed->log, listed->path, false);
        const QlListedLog *log = selected_log(listing, listed->log);
        if (log && !g_hash_table_contains(listing->selection->homes, log))
            add_at_home(listing, log, listed, false);
    }
    return true;
}

static bool has_moved_on(const QlListedLog *log, const QlLogFile *own)
{
    const QlMark *end = ql_last_end(log->chains);
    guint64 size = own->listed->size;
    return log->chains->len > 0 ? !end || size != end->end : size > 0 && size != log->anchored_end;
}

static void find_idle(Listing *listing, const QlListedLog *log)
{
    QlFilesOfLog *files = files_of(listing, log);
    const QlListedChain *last = ql_last_chain(log->chains);
    files->is_idle = (!last || last->expired) && !(files->own && has_moved_on(log, files->own));
    const GArray *given = listing->selection->given;
    for (guint i = 0; i < given->len; i++)
        files->is_idle &= g_array_index(given, QlGiven, i).log != log;
    if (!files->is_idle)
        return;
    g_ptr_array_set_size(files->files, 0);
    if (last && files->own)
        g_ptr_array_add(files->files, (gpointer)files->own);
}

static bool search(Listing *listing, const char *dir, bool is_loose, GError **error)
{
    GPtrArray *all = listing->files->listed;
    guint first = all->len;
    bool is_listed =
        ql_listing_add(all, listing->ledger->catalog, dir, is_loose ? dir : NULL, true, error);
    for (guint i = first; i < all->len; i++)
        add_away(listing, all->pdata[i], is_loose);
    return is_listed;
}

static bool list_further(Listing *listing, GError **error)
{
    const QlSelection *selection = listing->selection;
    const QlEvidence *evidence = listing->work->evidence;
    if (!selection->export) {
        for (guint i = 0; i < evidence->files->len; i++)
            add_away(listing, evidence->files->pdata[i], false);
        return true;
    }
    for (guint i = 0; i < selection->search->len; i++)
        if (!search(listing, selection->search->pdata[i], true, error))
            return false;
    g_autoptr(GPtrArray) found = ql_file_list(evidence->dir, QL_DIR_FOUND);
    if (!found && errno != ENOENT && errno != ENOTDIR)
        return ql_fail_errno(error, "cannot read the directory %s/%s", evidence->path,
                             QL_DIR_FOUND);
    for (guint i = 0; found && i < found->len; i++) {
        g_autofree char *dir =
            g_build_filename(selection->export, QL_DIR_FOUND, found->pdata[i], NULL);
        if (!search(listing, dir, false, error))
            return false;
    }
    return true;
}

static void add_given(Listing *listing, const QlGiven *given)
{
    if (!given->log) {
        new_file(listing, given->listed, true);
        return;
    }
    QlLogFile *file = g_hash_table_lookup(files_of(listing, given->log)->by_inode, given->listed);
    if (!file) {
        file = new_file(listing, given->listed, true);
        file->is_away = true;
        attach(listing, given->log, file);
    }
    file->is_given = true;
    file->is_sibling = false;
}

QlLogFiles *ql_log_files_list(const QlCheckedLedger *ledger, const QlSelection *selection,
                              const QlDemands *demands, QlWork *work, GError **error)
{
    guint count = ledger->logs->len;
    g_autoptr(QlLogFiles) files = g_new(QlLogFiles, 1);
    *files =
        (QlLogFiles){g_new0(QlFilesOfLog, count), count, g_ptr_array_new_with_free_func(g_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free)};
    for (guint i = 0; i < count; i++)
        if (g_hash_table_contains(selection->logs, ledger->logs->pdata[i]))
            files->logs[i] = (QlFilesOfLog){true, .files = g_ptr_array_new(),
                                            g_hash_table_new(ql_listed_hash, ql_listed_equal)};
    Listing listing = {files, ledger, selection, demands, work};
    if (!list_homes(&listing, error))
        return NULL;
    for (guint i = 0; i < count; i++) {
        const QlListedLog *log = ledger->logs->pdata[i];
        if (log->chains->len > 0)
            check_name(&listing, log->name, log->name, false);
        if (files->logs[i].is_selected)
            find_idle(&listing, log);
    }
    if (!list_further(&listing, error))
        return NULL;
    for (guint i = 0; i < selection->given->len; i++)
        add_given(&listing, &g_array_index(selection->given, QlGiven, i));
    return g_steal_pointer(&files);
}

void ql_log_files_free(QlLogFiles *files)
{
    for (guint i = 0; i < files->log_count; i++) {
        g_clear_pointer(&files->logs[i].files, g_ptr_array_unref);
        g_clear_pointer(&files->logs[i].by_inode, g_hash_table_unref);
    }
    g_free(files->logs);
    g_ptr_array_unref(files->all);
    g_ptr_array_unref(files->listed);
    g_free(files);
}
