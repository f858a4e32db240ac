#include "state/view.h"

#include <sched.h>

/* A writer pauses for a system call at least every 64 KiB, so this is enough under any load. */
#define MOST_TRIES 1000000

GPtrArray *ql_view_names(const QlDir *dir, GError **error)
{
    QL_PRIVILEGED_SCOPE;
    GPtrArray *names = ql_file_list(dir->fd, QL_DIR_LOGS);
    if (!names && (errno == ENOENT || errno == ENOTDIR))
        ql_dir_fail_damaged(dir, error, "it has no '" QL_DIR_LOGS "' folder");
    else if (!names)
        ql_fail_errno(error, "cannot read %s/" QL_DIR_LOGS, dir->path);
    return names;
}

static bool read_exactly(int fd, void *out, size_t size, guint64 offset)
{
    ssize_t count = ql_file_read_at(fd, out, size, offset);
    if (count >= 0)
        errno = EBADMSG;
    return count == (ssize_t)size;
}

/* No field returns to an earlier value, so two equal reads show what stood between them. */
static bool read_header(int fd, QlView *view, QlSlotHeader *again)
{
    QlSlotHeader *header = view->header;
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        if (!read_exactly(fd, header, sizeof *header, 0) ||
            (header->signature == QL_SIGNATURE_GALINDO_GARCIA &&
             !read_exactly(fd, &view->stock, sizeof view->stock, offsetof(QlSlotFile, stock))) ||
            !read_exactly(fd, again, sizeof *again, 0))
            return false;
        if (ql_secret_equal(header, again, sizeof *header))
            return true;
        if (tries % 16 == 15)
            sched_yield();
    }
    errno = EBUSY;
    return false;
}

static GBytes *read_bytes(int fd, size_t size, guint64 offset)
{
    uint8_t *bytes = g_malloc(size + 1);
    return g_bytes_new_take(bytes, read_exactly(fd, bytes, size, offset) ? size : 0);
}

static void drop_bytes(GBytes **bytes)
{
    g_bytes_unref(*bytes);
    *bytes = g_bytes_new_static("", 0);
}

/* A buffer is reused only once its file has all of it, and it is then not needed. */
static bool read_buffers(int fd, QlView *view, QlSlotHeader *later)
{
    QlSlotHeader *header = view->header;
    const QlProgress *at = &header->cursor.at;
    view->pending = read_bytes(fd, at->bytes - header->written, offsetof(QlSlotFile, pending));
    view->tags = read_bytes(fd, at->tags - header->tags_written, offsetof(QlSlotFile, tags));
    if (!read_exactly(fd, later, sizeof *later, 0))
        return false;
    if (later->written != header->written) {
        header->written = at->bytes;
        drop_bytes(&view->pending);
    }
    if (later->tags_written != header->tags_written) {
        header->tags_written = at->tags;
        drop_bytes(&view->tags);
    }
    errno = EIO;
    return g_bytes_get_size(view->pending) == at->bytes - header->written &&
           g_bytes_get_size(view->tags) == at->tags - header->tags_written;
}

static bool read_slot(int fd, const char *name, bool with_bytes, QlView *view,
                      QlSlotHeader *scratch)
{
    char path[QL_PATH_SIZE];
    struct stat before;
    struct stat after;
    if (fstat(fd, &before) != 0 || !read_header(fd, view, scratch) || fstat(fd, &after) != 0 ||
        !read_exactly(fd, path, sizeof path, offsetof(QlSlotFile, path)))
        return false;
    view->log = g_strndup(path, sizeof path - 1);
    /* An export has the log under this name, which must not lead out of it. */
    if (!ql_slot_settle(view->header, (guint64)MAX(before.st_size, after.st_size)) ||
        strstr(view->log, "/../") || view->log[0] != '/' ||
        !g_str_equal(ql_slot_name(view->log).text, name)) {
        errno = EBADMSG;
        return false;
    }
    return !with_bytes || !ql_slot_is_open(view->header) || read_buffers(fd, view, scratch);
}

QlView *ql_view_new(const QlDir *dir, const char *name, bool with_bytes)
{
    g_auto(QlFd) fd = ql_dir_file(dir, QL_DIR_LOGS, name, O_RDONLY);
    if (fd < 0)
        return NULL;
    QlView *view = g_new0(QlView, 1);
    view->header = ql_secret_new(sizeof *view->header);
    QlSlotHeader *scratch = ql_secret_new(sizeof *scratch);
    bool whole = read_slot(fd, name, with_bytes, view, scratch);
    int saved = errno;
    ql_secret_free(scratch);
    ql_secret_scrub();
    if (!whole)
        g_clear_pointer(&view, ql_view_free);
    errno = saved;
    return view;
}

void ql_view_free(QlView *view)
{
    ql_secret_free(view->header);
    g_clear_pointer(&view->pending, g_bytes_unref);
    g_clear_pointer(&view->tags, g_bytes_unref);
    g_free(view->log);
    g_free(view);
}
