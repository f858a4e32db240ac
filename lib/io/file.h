/* Plain file operations that finish what they start. Those that return false leave errno set. */
#ifndef QL_IO_FILE_H
#define QL_IO_FILE_H

#include "format/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int QlFd;
/* Closes it unless it is negative, and keeps errno. */
void ql_fd_clear(QlFd *fd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QlFd, ql_fd_clear)

static inline int ql_fd_steal(QlFd *fd)
{
    int result = *fd;
    *fd = -1;
    return result;
}

/* Opens a regular file for reading, and never waits on a pipe or a device. Returns -1 on failure.
 */
int ql_file_open(int dir, const char *path, struct stat *status);
bool ql_file_write(int fd, QlSpan bytes);
bool ql_file_write_at(int fd, QlSpan bytes, guint64 offset);
/* These two return how much there was, or -1. */
ssize_t ql_file_read(int fd, void *out, size_t size);
ssize_t ql_file_read_at(int fd, void *out, size_t size, guint64 offset);
bool ql_file_holds(int fd, QlSpan bytes, guint64 offset);
/* Whether `offset` is the start of the file or follows an LF. */
bool ql_file_starts_line(int fd, guint64 offset);
/* Syncs the directory that holds `path`. */
bool ql_file_sync_parent(const char *path);
/* The names in a directory, or NULL. */
GPtrArray *ql_file_list(int dir, const char *path);
/* realpath(), for g_free(). */
char *ql_file_resolve(const char *path);
/* The same for a path that need not exist: what does exist of it is resolved. */
char *ql_file_canonical(const char *path);
/* Whether `path` is `dir` or lies below it. Both are canonical. */
bool ql_path_is_within(const char *path, const char *dir);
/* How many descriptors this process may have. */
guint ql_file_limit(void);

static inline gint64 ql_file_mtime(const struct stat *status)
{
    return (gint64)CLAMP(status->st_mtim.tv_sec, 0, G_MAXINT64 / 1000000000 - 1) * 1000000000 +
           status->st_mtim.tv_nsec;
}

/* Sets `error` to the message, a colon and errno's text, and returns false. */
bool ql_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* QL_PRIVILEGED_SCOPE has the daemon's capabilities on until the end of the block. */
typedef struct {
    gpointer saved;
} QlPrivileges;
QlPrivileges ql_privileges_raise(void);
void ql_privileges_lower(QlPrivileges *privileges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QlPrivileges, ql_privileges_lower)
#define QL_PRIVILEGED_SCOPE G_GNUC_UNUSED g_auto(QlPrivileges) privileges = ql_privileges_raise()

#endif
