#include "writer/logfile.h"

#include "format/names.h"
#include "state/file-match.h"

#include <poll.h>

#define FLAGS (O_RDWR | O_APPEND | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)
#define MOST_LINKS 8
#define AWAIT_MILLISECONDS 20

char *ql_logfile_name(const char *path)
{
    QL_PRIVILEGED_SCOPE;
    char *name = ql_file_canonical(path);
    /* A link to a file that is still to be made. */
    for (unsigned links = 0; links < MOST_LINKS; links++) {
        g_autofree char *target = g_file_read_link(name, NULL);
        if (!target)
            break;
        g_autofree char *dir = g_path_get_dirname(name);
        g_autofree char *absolute = g_canonicalize_filename(target, dir);
        g_free(name);
        name = ql_file_canonical(absolute);
    }
    return name;
}

/* `access` is the owner, group and permissions. As with the daemons' own files, a user who may not
 * set them can still log. */
static void apply_access(int fd, const gint64 access[static 3])
{
    if ((access[0] >= 0 || access[1] >= 0) && fchown(fd, (uid_t)access[0], (gid_t)access[1]) != 0)
        errno = 0;
    if (access[2] >= 0)
        fchmod(fd, (mode_t)access[2]);
}

static bool make_dirs(const char *log, const gint64 access[static 3])
{
    for (const char *slash = strchr(log + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *dir = g_strndup(log, (gsize)(slash - log));
        if (g_file_test(dir, G_FILE_TEST_EXISTS))
            continue;
        if (mkdir(dir, 0700) != 0 && errno != EEXIST)
            return false;
        g_auto(QlFd) fd = open(dir, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (fd >= 0)
            apply_access(fd, access);
    }
    return true;
}

static int open_or_make(const char *log, const QlSettings *settings)
{
    int fd = open(log, FLAGS | O_CREAT, 0600);
    if (fd < 0 && errno == ENOENT && settings->value[QL_SET_CREATE_DIRS] &&
        make_dirs(log, &settings->value[QL_SET_DIR_UID]))
        fd = open(log, FLAGS | O_CREAT, 0600);
    return fd;
}

static int fail_irregular(const char *log, GError **error)
{
    ql_fail(error, QL_ERROR_USAGE,
            "cannot seal %s, which is not a regular file; give the path of one", log);
    return -1;
}

int ql_logfile_open(const char *log, const QlSettings *settings, struct stat *status,
                    GError **error)
{
    QL_PRIVILEGED_SCOPE;
    bool existed = stat(log, status) == 0;
    if (existed && !S_ISREG(status->st_mode))
        return fail_irregular(log, error);
    g_auto(QlFd) fd = settings ? open_or_make(log, settings) : open(log, FLAGS);
    if (fd < 0 && errno == ENOENT && settings) {
        ql_fail(error, QL_ERROR_IO,
                "cannot open %s: its directory does not exist; make it, or turn on create-dirs",
                log);
        return -1;
    }
    if (fd < 0 || fstat(fd, status) != 0) {
        ql_fail_errno(error, "cannot open %s", log);
        return -1;
    }
    if (!S_ISREG(status->st_mode))
        return fail_irregular(log, error);
    if (settings && !(existed && settings->value[QL_SET_KEEP_ACCESS]))
        apply_access(fd, &settings->value[QL_SET_FILE_UID]);
    return ql_fd_steal(&fd);
}

bool ql_logfile_is_misnamed(const char *log, const QlSettings *settings)
{
    QL_PRIVILEGED_SCOPE;
    g_auto(QlFd) fd = open_or_make(log, settings);
    return fd < 0 && (errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == EPERM ||
                      errno == ELOOP || errno == ENAMETOOLONG || errno == EINVAL ||
                      errno == EILSEQ || errno == ETXTBSY);
}

static int open_inode(const char *path, guint64 inode)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    errno = ENOENT;
    g_auto(QlFd) fd = status.st_ino == inode && S_ISREG(status.st_mode) ? open(path, FLAGS) : -1;
    if (fd < 0 || fstat(fd, &status) != 0)
        return -1;
    errno = ENOENT;
    return status.st_ino == inode ? ql_fd_steal(&fd) : -1;
}

int ql_logfile_find(const char *log, guint64 inode)
{
    QL_PRIVILEGED_SCOPE;
    int fd = open_inode(log, inode);
    if (fd >= 0 || (errno != ENOENT && errno != ENOTDIR))
        return fd;
    g_autofree char *dir = g_path_get_dirname(log);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    for (guint i = 0; names && i < names->len && fd < 0; i++) {
        if (!ql_name_fits(names->pdata[i], ql_name_base(log)))
            continue;
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        fd = open_inode(path, inode);
        /* An archive can take over the inode number of the file that it replaces. */
        if (fd >= 0 && ql_file_is_archive(fd, path))
            ql_fd_clear(&fd);
    }
    errno = ENOENT;
    return fd;
}

/* Once a file's times have been asked for, Linux 6.13 and later make its next write update the
 * inode, which doubles that write's cost. Some sandboxes refuse statx(). */
static bool stat_without_times(const char *log, struct stat *status)
{
    const unsigned wanted = STATX_INO | STATX_SIZE;
    struct statx found;
    bool exists = statx(AT_FDCWD, log, 0, wanted, &found) == 0;
    if (exists ? (found.stx_mask & wanted) != wanted : errno == EPERM || errno == ENOSYS)
        return stat(log, status) == 0;
    if (exists)
        *status = (struct stat){.st_ino = found.stx_ino, .st_size = (off_t)found.stx_size};
    return exists;
}

bool ql_logfile_stat(const char *log, struct stat *status)
{
    if (stat_without_times(log, status))
        return true;
    if (errno != EACCES)
        return false;
    QL_PRIVILEGED_SCOPE;
    return stat_without_times(log, status);
}

/* logrotate's compressext may be anything, and the archive starts out empty. */
static bool is_archive_of(const char *dir, const char *name, const char *source)
{
    size_t length = strlen(source);
    if (strncmp(name, source, length) != 0 || name[length] == '\0' || g_ascii_isdigit(name[length]))
        return false;
    g_autofree char *path = g_build_filename(dir, name, NULL);
    struct stat status;
    g_auto(QlFd) fd = ql_file_open(AT_FDCWD, path, &status);
    return fd < 0 ? errno == EACCES : status.st_size == 0 || ql_file_is_archive(fd, path);
}

static bool is_being_compressed(int fd)
{
    QL_PRIVILEGED_SCOPE;
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = g_file_read_link(link, NULL);
    g_autofree char *dir = path ? g_path_get_dirname(path) : NULL;
    g_autoptr(GPtrArray) names = dir ? ql_file_list(AT_FDCWD, dir) : NULL;
    for (guint i = 0; names && i < names->len; i++)
        if (is_archive_of(dir, names->pdata[i], ql_name_base(path)))
            return true;
    return false;
}

bool ql_logfile_may_vanish(int fd)
{
    struct stat status;
    return is_being_compressed(fd) || (fstat(fd, &status) == 0 && status.st_nlink == 0);
}

void ql_logfile_await(const char *log, gint64 moved)
{
    struct stat status;
    guint64 passed = (guint64)(g_get_monotonic_time() - moved) / G_TIME_SPAN_MILLISECOND;
    for (guint64 waited = passed; waited < AWAIT_MILLISECONDS && !ql_logfile_stat(log, &status);
         waited++)
        poll(NULL, 0, 1);
}
