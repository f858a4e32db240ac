/* An export as a directory. */
#include "state/sink.h"

#include <ftw.h>
#include <stdio.h>

#define NANOSECONDS 1000000000

typedef struct {
    QlSink sink;
    char *root;
    bool is_ours; /* it was found empty */
    char *path;   /* of the open file */
    QlFd fd;
    gint64 mtime;
} DirSink;

static bool claim(DirSink *dir, GError **error)
{
    g_autoptr(GPtrArray) names =
        g_mkdir_with_parents(dir->root, 0700) == 0 ? ql_file_list(AT_FDCWD, dir->root) : NULL;
    if (!names)
        return ql_fail_errno(error, "cannot export to %s", dir->root);
    dir->is_ours = names->len == 0;
    return dir->is_ours ||
           ql_fail(error, QL_ERROR_USAGE, "%s is not empty; export to a new or empty directory",
                   dir->root);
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
    if (!dir->is_ours && !claim(dir, error))
        return false;
    dir->path = g_build_filename(dir->root, name, NULL);
    dir->mtime = mtime;
    g_autofree char *parent = g_path_get_dirname(dir->path);
    if (g_mkdir_with_parents(parent, 0700) == 0)
        dir->fd = open(dir->path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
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

static int remove_below(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, struct FTW *where)
{
    return where->level > 0 ? remove(path) : 0;
}

static bool undo(QlSink *sink)
{
    DirSink *dir = (DirSink *)sink;
    end_file(dir);
    return !dir->is_ours || nftw(dir->root, remove_below, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

static void free_sink(QlSink *sink)
{
    DirSink *dir = (DirSink *)sink;
    end_file(dir);
    g_free(dir->root);
    g_free(dir);
}

QlSink *ql_sink_new_dir(const char *path)
{
    DirSink *dir = g_new(DirSink, 1);
    *dir = (DirSink){{begin, write_bytes, finish, undo, free_sink}, g_strdup(path), .fd = -1};
    return &dir->sink;
}
