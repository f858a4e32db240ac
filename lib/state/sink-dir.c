/* An export as a directory. */
#include "state/sink.h"

#define NANOSECONDS 1000000000

typedef struct {
    QlSink sink;
    char *root;
    QlFd root_fd; /* once it is found empty and private; its path may then lead elsewhere */
    char *path;   /* of the open file */
    QlFd fd;
    gint64 mtime;
} DirSink;

/* Whoever else may write there could put links in the way of our files, or swap them. */
static bool check_private(const DirSink *dir, const struct stat *status, GError **error)
{
    const char *fault = status->st_uid != geteuid()             ? "belongs to another user"
                        : status->st_mode & (S_IWGRP | S_IWOTH) ? "can be written by other users"
                                                                : NULL;
    return !fault || ql_fail(error, QL_ERROR_USAGE,
                             "%s %s, who could redirect the export; give a directory that does not "
                             "exist yet, or leave out --out for a tar",
                             dir->root, fault);
}

static bool claim(DirSink *dir, GError **error)
{
    g_auto(QlFd) fd = g_mkdir_with_parents(dir->root, 0700) == 0
                          ? open(dir->root, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                          : -1;
    struct stat status;
    g_autoptr(GPtrArray) names = fd >= 0 && fstat(fd, &status) == 0 ? ql_file_list(fd, ".") : NULL;
    if (!names)
        return ql_fail_errno(error, "cannot export to %s", dir->root);
    if (names->len > 0)
        return ql_fail(error, QL_ERROR_USAGE, "%s is not empty; export to a new or empty directory",
                       dir->root);
    if (!check_private(dir, &status, error))
        return false;
    dir->root_fd = ql_fd_steal(&fd);
    return true;
}

static bool make_parents(int root, const char *name)
{
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *parent = g_strndup(name, (gsize)(slash - name));
        if (mkdirat(root, parent, 0700) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

static void end_file(DirSink *dir)
{
    struct timespec time = {dir->mtime / NANOSECONDS, dir->mtime % NANOSECONDS};
    if (dir->fd >= 0)
        futimens(dir->fd, (struct timespec[]){time, time});
    ql_fd_clear(&dir->fd);
    dir->fd = -1;
    g_clear_pointer(&dir->path, g_free);
}

static bool begin(QlSink *sink, const char *name, G_GNUC_UNUSED guint64 size, gint64 mtime,
                  GError **error)
{
    DirSink *dir = (DirSink *)sink;
    end_file(dir);
    if (dir->root_fd < 0 && !claim(dir, error))
        return false;
    dir->path = g_build_filename(dir->root, name, NULL);
    dir->mtime = mtime;
    if (make_parents(dir->root_fd, name))
        dir->fd =
            openat(dir->root_fd, name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    return dir->fd >= 0 || ql_fail_errno(error, "cannot write %s", dir->path);
}

static bool write_bytes(QlSink *sink, QlSpan bytes, GError **error)
{
    const DirSink *dir = (DirSink *)sink;
    return ql_file_write(dir->fd, bytes) || ql_fail_errno(error, "cannot write %s", dir->path);
}

static bool finish(QlSink *sink, G_GNUC_UNUSED GError **error)
{
    end_file((DirSink *)sink);
    return true;
}

/* Lists the tree with parents before children, and removes it from the end. */
static bool remove_below(int root)
{
    g_autoptr(GPtrArray) dirs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(dirs, g_strdup("."));
    for (guint i = 0; i < dirs->len; i++) {
        g_autoptr(GPtrArray) names = ql_file_list(root, dirs->pdata[i]);
        for (guint k = 0; names && k < names->len; k++) {
            g_autofree char *path = g_build_filename(dirs->pdata[i], names->pdata[k], NULL);
            if (unlinkat(root, path, 0) == 0)
                continue;
            if (errno != EISDIR)
                return false;
            g_ptr_array_add(dirs, g_steal_pointer(&path));
        }
        if (!names)
            return false;
    }
    for (guint i = dirs->len; i-- > 1;)
        if (unlinkat(root, dirs->pdata[i], AT_REMOVEDIR) != 0)
            return false;
    return true;
}

static bool undo(QlSink *sink)
{
    DirSink *dir = (DirSink *)sink;
    end_file(dir);
    return dir->root_fd < 0 || remove_below(dir->root_fd);
}

static void free_sink(QlSink *sink)
{
    DirSink *dir = (DirSink *)sink;
    end_file(dir);
    ql_fd_clear(&dir->root_fd);
    g_free(dir->root);
    g_free(dir);
}

QlSink *ql_sink_new_dir(const char *path)
{
    DirSink *dir = g_new(DirSink, 1);
    *dir = (DirSink){
        {begin, write_bytes, finish, undo, free_sink}, g_strdup(path), .root_fd = -1, .fd = -1};
    return &dir->sink;
}
