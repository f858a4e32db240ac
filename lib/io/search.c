/* Lists the logs' files in a directory, and in those below it. */
#include "format/names.h"
#include "io/listing.h"

typedef struct {
    GPtrArray *files;
    const QlCatalog *catalog;
    size_t top_length;
    GHashTable *homes;   /* by folder_id(), a GPtrArray of the names that it has as logs' own */
    GHashTable *visited; /* a set of folder_id() */
    GQueue folders;      /* paths to visit */
    GQueue links;        /* these come last, so that a folder goes by its real name if it can */
} Search;

/* The same for every path to one folder. NULL on failure. */
static char *folder_id(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, (guint64)status.st_dev,
                           (guint64)status.st_ino);
}

static bool check_absent(const char *dir, GError **error)
{
    return errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ENAMETOOLONG ||
           ql_fail_errno(error, "cannot read the directory %s", dir);
}

static QlListed *add_file(GPtrArray *files, const char *dir, const char *name, const char *log)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    QlListed *file = ql_listed_new(path);
    if (file) {
        file->is_sibling = ql_name_fit(name, ql_name_base(log)) == QL_NAME_SIBLING;
        g_ptr_array_add(files, file);
    }
    return file;
}

/* Says whether the name is that of a log of `home`. */
static bool add_own(GPtrArray *files, const QlCatalog *catalog, const char *dir, const char *home,
                    const char *name)
{
    const char *log = ql_catalog_log_in(catalog, home, name);
    QlListed *file = log ? add_file(files, dir, name, log) : NULL;
    if (file)
        file->log = log;
    return log != NULL;
}

static bool lies_above_any(const char *dir, const GPtrArray *logs)
{
    for (guint i = 0; i < logs->len; i++)
        if (ql_path_is_within(logs->pdata[i], dir))
            return true;
    return false;
}

static bool has_file(const char *dir, const char *name)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* /var/log/installer/syslog is no rotation of /var/log/syslog, and nor is /var/log/error.log one of
 * /var/log/nginx/error.log. 2026-12-29/syslog is, and so is old/syslog.1 with no syslog beside it.
 */
static void add_away(const Search *search, const char *dir, const char *name)
{
    const GPtrArray *like = ql_catalog_logs_like(search->catalog, name);
    QlListed *file = like ? add_file(search->files, dir, name, like->pdata[0]) : NULL;
    if (!file)
        return;
    file->like = like;
    file->top_length = search->top_length;
    if (!has_file(dir, ql_name_base(like->pdata[0])))
        return;
    file->is_above = lies_above_any(dir, like);
    bool has_word = strlen(dir) > search->top_length && !ql_name_is_dated(ql_name_base(dir));
    file->is_sibling |= file->is_above || has_word;
}

/* Whoever may write in a folder could otherwise lead root to files that are not theirs. */
static bool is_safe_link(const char *path, const struct stat *link)
{
    struct stat target;
    return stat(path, &target) == 0 && S_ISDIR(target.st_mode) &&
           (link->st_uid == 0 || link->st_uid == target.st_uid);
}

/* Says whether the name is that of a folder. */
static bool queue_folder(Search *search, const char *dir, const char *name)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode))
        g_queue_push_tail(&search->folders, g_steal_pointer(&path));
    else if (S_ISLNK(status.st_mode) && is_safe_link(path, &status))
        g_queue_push_tail(&search->links, g_steal_pointer(&path));
    return path == NULL;
}

/* `home`, unless it is NULL, is the logs' directory of which `dir` is a copy. */
static bool visit(Search *search, const char *dir, const char *home)
{
    char *id = folder_id(dir);
    if (!id)
        return false;
    const GPtrArray *homes = g_hash_table_lookup(search->homes, id);
    if (!g_hash_table_add(search->visited, id))
        return true;
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (queue_folder(search, dir, name))
            continue;
        bool is_own = home && add_own(search->files, search->catalog, dir, home, name);
        for (guint k = 0; homes && k < homes->len; k++)
            is_own |=
                add_own(search->files, search->catalog, homes->pdata[k], homes->pdata[k], name);
        if (!is_own)
            add_away(search, dir, name);
    }
    return names != NULL;
}

static void find_homes(Search *search)
{
    g_autoptr(GPtrArray) dirs = ql_catalog_dirs(search->catalog);
    for (guint i = 0; i < dirs->len; i++) {
        g_autofree char *id = folder_id(dirs->pdata[i]);
        GPtrArray *names = id ? g_hash_table_lookup(search->homes, id) : NULL;
        if (id && !names) {
            names = g_ptr_array_new();
            g_hash_table_insert(search->homes, g_steal_pointer(&id), names);
        }
        if (names)
            g_ptr_array_add(names, dirs->pdata[i]);
    }
}

/* A folder that is closed to the auditor, as /var/log/private is, does not stop a search. */
static bool visit_all_below(Search *search, GError **error)
{
    for (;;) {
        g_autofree char *dir =
            g_queue_pop_head(search->folders.length > 0 ? &search->folders : &search->links);
        if (!dir)
            return true;
        if (!visit(search, dir, NULL) && errno != EACCES && !check_absent(dir, error))
            return false;
    }
}

static bool search_from(GPtrArray *files, const QlCatalog *catalog, const char *top,
                        const char *home, GError **error)
{
    g_autoptr(GHashTable) homes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *prefix = g_build_filename(top, "/", NULL);
    Search search = {files, catalog, strlen(prefix), homes, visited};
    bool is_live = g_strcmp0(home, top) == 0;
    if (is_live)
        find_homes(&search);
    bool is_listed = visit(&search, top, is_live ? NULL : home) ? visit_all_below(&search, error)
                                                                : check_absent(top, error);
    g_queue_clear_full(&search.folders, g_free);
    g_queue_clear_full(&search.links, g_free);
    return is_listed;
}

bool ql_listing_add(GPtrArray *files, const QlCatalog *catalog, const char *dir, const char *home,
                    bool search, GError **error)
{
    if (search)
        return search_from(files, catalog, dir, home, error);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    for (guint i = 0; names && home && i < names->len; i++)
        add_own(files, catalog, dir, home, names->pdata[i]);
    return names || check_absent(dir, error);
}
