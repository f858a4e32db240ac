/* Finds the export in an archive, which people may have packed again on its way. */
#include "io/evidence.h"
#include "io/unarchive.h"

/* An export's tar in a zip, in a further tar. */
#define MOST_NESTING 2

typedef struct {
    GPtrArray *exports, *archives; /* paths */
} Contents;

static bool has_part(const char *dir, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return g_file_test(path, test);
}

/* With a snapshot it is whole, and cannot pass for a state directory either. */
static bool has_snapshot(const char *dir)
{
    return has_part(dir, QL_FILE_SNAPSHOT, G_FILE_TEST_IS_REGULAR);
}

static bool is_archive(const char *path)
{
    struct stat status;
    g_auto(QlFd) fd = ql_file_open(AT_FDCWD, path, &status);
    return fd >= 0 && ql_is_archive(fd);
}

/* Nothing within an export, whole or not, is another export. */
static void survey(const char *top, Contents *contents)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(top));
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool has_ledger = has_part(path, QL_DIR_LEDGER, G_FILE_TEST_IS_DIR);
        bool is_export =
            has_snapshot(path) && (has_ledger || has_part(path, QL_DIR_LOGS, G_FILE_TEST_IS_DIR));
        g_autoptr(GPtrArray) names = is_export || has_ledger ? NULL : ql_file_list(AT_FDCWD, path);
        for (guint k = 0; names && k < names->len; k++)
            g_ptr_array_add(paths, g_build_filename(path, names->pdata[k], NULL));
        if (is_export)
            g_ptr_array_add(contents->exports, g_strdup(path));
        else if (is_archive(path))
            g_ptr_array_add(contents->archives, g_strdup(path));
    }
}

/* A folder takes the archive's place, since no other name is sure to be free. */
static bool unpack_in_place(const char *path, QlRoom *room, GError **error)
{
    struct stat status;
    g_auto(QlFd) fd = ql_file_open(AT_FDCWD, path, &status);
    if (fd < 0 || unlink(path) != 0 || mkdir(path, 0700) != 0)
        return ql_fail_errno(error, "cannot write %.300s", path);
    return ql_unarchive(fd, path, room, error);
}

static bool unpack_all(const GPtrArray *archives, const char *dir, QlRoom *room, GError **error)
{
    for (guint i = 0; i < archives->len; i++) {
        const char *path = archives->pdata[i];
        if (!unpack_in_place(path, room, error)) {
            g_prefix_error(error, "in its member '%.200s': ", path + strlen(dir) + 1);
            return false;
        }
    }
    return true;
}

static char *take_only(const GPtrArray *exports, const char *dir, GError **error)
{
    if (exports->len == 1)
        return g_strdup(exports->pdata[0]);
    if (exports->len == 0)
        ql_fail(error, QL_ERROR_IO,
                "it has no snapshot, so it was cut short or is no export; give what "
                "'quicklog export' wrote");
    else
        ql_fail(
            error, QL_ERROR_IO,
            "it holds %u exports, such as '%.200s' and '%.200s'; unpack it, and give one of them",
            exports->len, (char *)exports->pdata[0] + strlen(dir) + 1,
            (char *)exports->pdata[1] + strlen(dir) + 1);
    return NULL;
}

static char *find_export(const char *dir, QlRoom *room, GError **error)
{
    for (unsigned nesting = 0; !has_snapshot(dir); nesting++) {
        g_autoptr(GPtrArray) exports = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) archives = g_ptr_array_new_with_free_func(g_free);
        survey(dir, &(Contents){exports, archives});
        if (exports->len > 0 || archives->len == 0 || nesting == MOST_NESTING)
            return take_only(exports, dir, error);
        if (!unpack_all(archives, dir, room, error))
            return NULL;
    }
    return g_strdup(dir);
}

char *ql_export_unpack(int fd, const char *dir, guint64 max_size, GError **error)
{
    QlRoom room;
    bool is_unpacked =
        ql_room_measure(&room, dir, max_size, error) && ql_unarchive(fd, dir, &room, error);
    return is_unpacked ? find_export(dir, &room, error) : NULL;
}
