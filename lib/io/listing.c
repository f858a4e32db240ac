#include "io/listing.h"

#include "format/names.h"

#include <zlib.h>

struct QlCatalog {
    GHashTable *logs;    /* a set */
    GHashTable *dirs;    /* a set */
    GHashTable *by_base; /* base name to GPtrArray of logs */
};

QlCatalog *ql_catalog_new(void)
{
    QlCatalog *catalog = g_new(QlCatalog, 1);
    catalog->logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    catalog->dirs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    catalog->by_base =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    return catalog;
}

void ql_catalog_free(QlCatalog *catalog)
{
    g_hash_table_unref(catalog->by_base);
    g_hash_table_unref(catalog->dirs);
    g_hash_table_unref(catalog->logs);
    g_free(catalog);
}

void ql_catalog_add(QlCatalog *catalog, const char *log)
{
    if (g_hash_table_contains(catalog->logs, log))
        return;
    char *name = g_strdup(log);
    g_hash_table_add(catalog->logs, name);
    g_hash_table_add(catalog->dirs, g_path_get_dirname(name));
    GPtrArray *alike = g_hash_table_lookup(catalog->by_base, ql_name_base(name));
    if (!alike) {
        alike = g_ptr_array_new();
        g_hash_table_insert(catalog->by_base, (gpointer)ql_name_base(name), alike);
    }
    g_ptr_array_add(alike, name);
}

GPtrArray *ql_catalog_dirs(const QlCatalog *catalog)
{
    GPtrArray *dirs = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, catalog->dirs);
    for (gpointer dir; g_hash_table_iter_next(&each, &dir, NULL);)
        g_ptr_array_add(dirs, dir);
    return dirs;
}

const char *ql_catalog_log_in(const QlCatalog *catalog, const char *dir, const char *file)
{
    g_autoptr(GPtrArray) origins = ql_name_origins(file);
    for (guint i = 0; i < origins->len; i++) {
        g_autofree char *name = g_build_filename(dir, origins->pdata[i], NULL);
        const char *log = g_hash_table_lookup(catalog->logs, name);
        if (log)
            return log;
    }
    return NULL;
}

const GPtrArray *ql_catalog_logs_like(const QlCatalog *catalog, const char *file)
{
    g_autoptr(GPtrArray) origins = ql_name_origins(file);
    const GPtrArray *logs = NULL;
    for (guint i = 0; i < origins->len && !logs; i++)
        logs = g_hash_table_lookup(catalog->by_base, origins->pdata[i]);
    return logs;
}

QlListed *ql_listed_new(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return NULL;
    uid_t namer = status.st_uid;
    g_autofree char *target = S_ISLNK(status.st_mode) ? ql_file_canonical(path) : NULL;
    if ((target && lstat(target, &status) != 0) || !S_ISREG(status.st_mode))
        return NULL;
    QlListed *file = g_new0(QlListed, 1);
    file->path = g_strdup(path);
    file->target = g_steal_pointer(&target);
    file->is_planted = namer != 0 && namer != status.st_uid;
    file->device = status.st_dev;
    file->inode = status.st_ino;
    file->size = file->reach = (guint64)status.st_size;
    file->held = -1;
    file->mtime = ql_file_mtime(&status);
    return file;
}

void ql_listed_free(QlListed *file)
{
    ql_fd_clear(&file->held);
    g_free(file->path);
    g_free(file->target);
    g_free(file);
}

guint ql_listed_hash(gconstpointer file)
{
    return (guint)((const QlListed *)file)->inode;
}

gboolean ql_listed_equal(gconstpointer a, gconstpointer b)
{
    const QlListed *left = a;
    const QlListed *right = b;
    return left->inode == right->inode && left->device == right->device;
}

static int open_if_same(const QlListed *file, const char *path, struct stat *status)
{
    g_auto(QlFd) fd = ql_file_open(AT_FDCWD, path, status);
    if (fd >= 0 && (status->st_ino != file->inode || status->st_dev != file->device)) {
        errno = ENOENT;
        return -1;
    }
    return ql_fd_steal(&fd);
}

int ql_listed_open(const QlListed *file, struct stat *status)
{
    if (file->held >= 0)
        return fstat(file->held, status) == 0 ? fcntl(file->held, F_DUPFD_CLOEXEC, 0) : -1;
    int fd = open_if_same(file, file->path, status);
    if (fd >= 0 || errno != ENOENT)
        return fd;
    g_autofree char *dir = g_path_get_dirname(file->path);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    const char *base = ql_name_base(file->path);
    for (guint i = 0; names && i < names->len && fd < 0; i++) {
        const char *name = names->pdata[i];
        /* A new archive can take over the inode number of a file that was just removed. It is
         * smaller, or has another ending. */
        if (name[0] != base[0] || ql_name_compression(name) != ql_name_compression(base))
            continue;
        g_autofree char *path = g_build_filename(dir, name, NULL);
        if (stat(path, status) == 0 && status->st_ino == file->inode &&
            (guint64)status->st_size >= file->size)
            fd = open_if_same(file, path, status);
    }
    if (fd < 0)
        errno = ENOENT;
    return fd;
}

static guint32 lead_of(int fd, guint64 size)
{
    uint8_t bytes[4096];
    ssize_t count = ql_file_read_at(fd, bytes, MIN(size, sizeof bytes), 0);
    return (guint32)crc32(0, bytes, (uInt)MAX(count, 0));
}

bool ql_listed_pin(QlListed *file, bool keep)
{
    struct stat status;
    g_auto(QlFd) fd = open_if_same(file, file->path, &status);
    if (fd < 0)
        return errno != ENOENT;
    file->lead = lead_of(fd, file->size);
    if (keep)
        file->held = ql_fd_steal(&fd);
    return true;
}

bool ql_listed_has_moved(const QlListed *file)
{
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    if (fd < 0)
        return errno == ENOENT;
    return (guint64)status.st_size < file->size || lead_of(fd, file->size) != file->lead;
}
