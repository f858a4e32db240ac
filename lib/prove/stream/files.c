#include "prove/stream/files.h"

#include "format/entry.h"
#include "wire/line.h"

/* A daemon that has written half a line writes the rest well within this. */
#define TORN_MILLISECONDS 1000
#define MOST_DEPTH 16

typedef struct {
    GPtrArray *files;
    GHashTable *seen; /* a set of QlListed, since links may lead to a file or a folder again */
    unsigned waited;  /* milliseconds */
} Listing;

QlReader *ql_stream_file_open(const QlListed *file, GError **error)
{
    struct stat status;
    int fd = ql_listed_open(file, &status);
    if (fd < 0) {
        ql_fail_errno(error, "cannot read %s", file->path);
        return NULL;
    }
    QlReader *reader = ql_reader_new(fd);
    if (ql_reader_unpack(reader, QL_ALL_LAYERS) == 0)
        ql_reader_set_limit(reader, file->size);
    return reader;
}

static void await_line_end(Listing *listing, QlListed *file)
{
    struct stat status;
    char first;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    if (fd < 0 || ql_file_starts_line(fd, file->size) || ql_file_read_at(fd, &first, 1, 0) != 1 ||
        first != '<')
        return;
    g_autofree char *rest = g_malloc(QL_LINE_MAX);
    for (;; listing->waited += 10) {
        ssize_t count = ql_file_read_at(fd, rest, QL_LINE_MAX, file->size);
        QlSpan line = ql_first_line(ql_span(rest, (size_t)MAX(count, 0)));
        if (ql_ends_line(line))
            file->size += line.length;
        if (ql_ends_line(line) || listing->waited >= TORN_MILLISECONDS)
            return;
        g_usleep(10000);
    }
}

static bool is_new(Listing *listing, guint64 device, guint64 inode)
{
    return g_hash_table_add(
        listing->seen, g_memdup2(&(QlListed){.device = device, .inode = inode}, sizeof(QlListed)));
}

static void add_file(Listing *listing, QlListed *file)
{
    if (!is_new(listing, file->device, file->inode)) {
        ql_listed_free(file);
        return;
    }
    await_line_end(listing, file);
    g_ptr_array_add(listing->files, file);
}

/* Below a PATH, what has just been removed, or has no text, is passed over. */
static bool add_path(Listing *listing, const char *path, unsigned depth, GError **error)
{
    QlListed *file = ql_listed_new(path);
    if (file) {
        add_file(listing, file);
        return true;
    }
    struct stat status;
    if (stat(path, &status) != 0)
        return (depth > 0 && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)) ||
               ql_fail_errno(error, "cannot read %s", path);
    if (!S_ISDIR(status.st_mode))
        return depth > 0 ||
               ql_fail(error, QL_ERROR_USAGE,
                       "%s is not a regular file, and streams may have to be read twice; save it "
                       "to a file first",
                       path);
    if (!is_new(listing, status.st_dev, status.st_ino))
        return true;
    if (depth == MOST_DEPTH)
        return ql_fail(error, QL_ERROR_USAGE, "%s lies too deep; give a PATH that is nearer to it",
                       path);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, path);
    if (!names)
        return ql_fail_errno(error, "cannot read %s", path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *below = g_build_filename(path, names->pdata[i], NULL);
        if (!add_path(listing, below, depth + 1, error))
            return false;
    }
    return true;
}

GPtrArray *ql_stream_files_list(const GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(ql_listed_hash, ql_listed_equal, g_free, NULL);
    Listing listing = {files, seen};
    for (guint i = 0; i < paths->len; i++)
        if (!add_path(&listing, paths->pdata[i], 0, error))
            return NULL;
    return g_steal_pointer(&files);
}
