/* A collector's files, in the order in which they were probably written. */
#include "audit/stream/stream-audit.h"

/* A daemon that has written half a line writes the rest well within this. */
#define TORN_MILLISECONDS 1000
#define MOST_DEPTH 16

typedef struct {
    GPtrArray *files;
    GHashTable *starts;  /* by file: the time of its first line */
    GHashTable *folders; /* a set of QlListed, since links may lead to one again */
    unsigned waited;     /* milliseconds */
} Listing;

QlReader *ql_input_open(const QlListed *file, GError **error)
{
    struct stat status;
    int fd = ql_listed_open(file, &status);
    if (fd < 0) {
        ql_fail_errno(error, "cannot read %s", file->path);
        return NULL;
    }
    QlReader *reader = ql_reader_new(fd);
    if (!ql_reader_decompress(reader))
        ql_reader_set_limit(reader, file->size);
    return reader;
}

static void await_line_end(Listing *listing, QlListed *file)
{
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    if (fd < 0 || ql_file_starts_line(fd, file->size))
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

static bool add_file(Listing *listing, QlListed *file, GError **error)
{
    if (g_hash_table_contains(listing->starts, file)) {
        ql_listed_free(file);
        return true;
    }
    g_ptr_array_add(listing->files, file);
    g_autoptr(QlReader) reader = ql_input_open(file, error);
    if (!reader)
        return false;
    QlMessage message;
    QlData data;
    QlSpan line = ql_reader_line(reader, QL_LINE_MAX);
    if (ql_span_starts(line, "<"))
        await_line_end(listing, file);
    ql_line_parse(line, &message, &data);
    g_hash_table_insert(listing->starts, file, g_memdup2(&message.time, sizeof message.time));
    return true;
}

/* Below a PATH, what has just been removed, or has no text, is passed over. */
static bool add_path(Listing *listing, const char *path, unsigned depth, GError **error)
{
    QlListed *file = ql_listed_new(path);
    if (file)
        return add_file(listing, file, error);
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
    QlListed folder = {.device = status.st_dev, .inode = status.st_ino};
    if (!g_hash_table_add(listing->folders, g_memdup2(&folder, sizeof folder)))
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

/* Only speed and the note on reordering depend on this. */
static gint by_start(gconstpointer a, gconstpointer b, gpointer starts)
{
    const QlListed *one = *(QlListed *const *)a;
    const QlListed *other = *(QlListed *const *)b;
    gint64 start = *(gint64 *)g_hash_table_lookup(starts, one);
    gint64 other_start = *(gint64 *)g_hash_table_lookup(starts, other);
    if (start != other_start)
        return start < other_start ? -1 : 1;
    return (one->mtime > other->mtime) - (one->mtime < other->mtime);
}

GPtrArray *ql_inputs_list(const GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free);
    g_autoptr(GHashTable) starts =
        g_hash_table_new_full(ql_listed_hash, ql_listed_equal, NULL, g_free);
    g_autoptr(GHashTable) folders =
        g_hash_table_new_full(ql_listed_hash, ql_listed_equal, g_free, NULL);
    Listing listing = {files, starts, folders};
    for (guint i = 0; i < paths->len; i++)
        if (!add_path(&listing, paths->pdata[i], 0, error))
            return NULL;
    g_ptr_array_sort_with_data(files, by_start, starts);
    return g_steal_pointer(&files);
}

bool ql_inputs_have_moved(const GPtrArray *files, const GPtrArray *later)
{
    g_autoptr(GHashTable) inodes = g_hash_table_new(ql_listed_hash, ql_listed_equal);
    for (guint i = 0; i < later->len; i++)
        g_hash_table_add(inodes, later->pdata[i]);
    bool are_all_listed = true;
    for (guint i = 0; i < files->len; i++) {
        const QlListed *file = files->pdata[i];
        struct stat status;
        g_auto(QlFd) fd = ql_listed_open(file, &status);
        if (fd < 0 ? errno == ENOENT : (guint64)status.st_size < file->size)
            return true;
        are_all_listed &= g_hash_table_contains(inodes, file);
    }
    return are_all_listed && later->len > files->len;
}
