#include "io/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/resource.h>

static gpointer (*raise_hook)(void);
static void (*lower_hook)(gpointer saved);

void ql_writer_set_privileges(gpointer (*raise)(void), void (*lower)(gpointer saved))
{
    raise_hook = raise;
    lower_hook = lower;
}

QlPrivileges ql_privileges_raise(void)
{
    return (QlPrivileges){raise_hook ? raise_hook() : NULL};
}

void ql_privileges_lower(QlPrivileges *privileges)
{
    int saved = errno;
    if (lower_hook)
        lower_hook(privileges->saved);
    errno = saved;
}

void ql_fd_clear(QlFd *fd)
{
    int saved = errno;
    if (*fd >= 0)
        close(ql_fd_steal(fd));
    errno = saved;
}

bool ql_fail_errno(GError **error, const char *format, ...)
{
    int saved = errno;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ql_fail(error, QL_ERROR_IO, "%s: %s", action, g_strerror(saved));
    errno = saved;
    return false;
}

static bool is_regular(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        errno = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
    return S_ISREG(status->st_mode);
}

int ql_file_open(int dir, const char *path, struct stat *status)
{
    /* Merely opening a device can have effects, so look first. */
    if (fstatat(dir, path, status, 0) != 0 || !is_regular(status))
        return -1;
    g_auto(QlFd) fd = openat(dir, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return fd >= 0 && fstat(fd, status) == 0 && is_regular(status) ? ql_fd_steal(&fd) : -1;
}

static bool write_all(int fd, QlSpan bytes, gint64 offset)
{
    for (size_t done = 0; done < bytes.length;) {
        QlSpan rest = ql_span_from(bytes, done);
        ssize_t count = offset < 0 ? write(fd, rest.data, rest.length)
                                   : pwrite(fd, rest.data, rest.length, offset + (gint64)done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool ql_file_write(int fd, QlSpan bytes)
{
    return write_all(fd, bytes, -1);
}

bool ql_file_write_at(int fd, QlSpan bytes, guint64 offset)
{
    return write_all(fd, bytes, (gint64)offset);
}

static ssize_t read_all(int fd, void *out, size_t size, gint64 offset)
{
    size_t done = 0;
    while (done < size) {
        char *rest = (char *)out + done;
        ssize_t count = offset < 0 ? read(fd, rest, size - done)
                                   : pread(fd, rest, size - done, offset + (gint64)done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            break;
        else if (errno != EINTR)
            return -1;
    }
    return (ssize_t)done;
}

ssize_t ql_file_read(int fd, void *out, size_t size)
{
    return read_all(fd, out, size, -1);
}

ssize_t ql_file_read_at(int fd, void *out, size_t size, guint64 offset)
{
    return read_all(fd, out, size, (gint64)MIN(offset, G_MAXINT64 - size));
}

bool ql_file_holds(int fd, QlSpan bytes, guint64 offset)
{
    uint8_t chunk[4096];
    for (size_t done = 0; done < bytes.length; done += sizeof chunk) {
        size_t size = MIN(sizeof chunk, bytes.length - done);
        if (ql_file_read_at(fd, chunk, size, offset + done) != (ssize_t)size ||
            memcmp(chunk, bytes.data + done, size) != 0)
            return false;
    }
    return true;
}

bool ql_file_starts_line(int fd, guint64 offset)
{
    return offset == 0 || ql_file_holds(fd, ql_span_of("\n"), offset - 1);
}

bool ql_file_sync_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_auto(QlFd) fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd >= 0 && fsync(fd) == 0;
}

static gint by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *ql_file_list(int dir, const char *path)
{
    g_auto(QlFd) fd = openat(dir, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = fd < 0 ? NULL : fdopendir(fd);
    if (!stream)
        return NULL;
    ql_fd_steal(&fd);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(stream);
    g_ptr_array_sort(names, by_name);
    return names;
}

char *ql_file_resolve(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? g_strdup(resolved) : NULL;
}

char *ql_file_canonical(const char *path)
{
    char *resolved = ql_file_resolve(path);
    if (resolved)
        return resolved;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (size_t length = strlen(absolute); length > 1; length--) {
        if (absolute[length] != '/')
            continue;
        g_autofree char *start = g_strndup(absolute, length);
        g_autofree char *real = ql_file_resolve(start);
        if (real)
            return g_build_filename(real, absolute + length, NULL);
    }
    return g_steal_pointer(&absolute);
}

bool ql_path_is_within(const char *path, const char *dir)
{
    size_t length = g_str_equal(dir, "/") ? 0 : strlen(dir);
    return strncmp(path, dir, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

guint ql_file_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (guint)MIN(limit.rlim_cur, 65536) : 1024;
}
