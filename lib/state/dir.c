#include "state/dir.h"

#include <poll.h>
#include <sys/file.h>

#define JOIN_MILLISECONDS 2000

static void read_boot_id(QlId *boot)
{
    char text[64] = "";
    g_auto(QlFd) fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (fd < 0 || ql_file_read_at(fd, text, sizeof text - 1, 0) <= 0)
        return;
    size_t digits = 0;
    for (const char *at = text; *at; at++)
        if (g_ascii_isxdigit(*at))
            text[digits++] = *at;
    if (digits != 2 * sizeof *boot || !ql_hex_decode(text, sizeof *boot, boot))
        *boot = (QlId){0};
}

static void fail_to_open(const char *path, GError **error)
{
    if (errno == ENOENT)
        ql_fail(error, QL_ERROR_STATE,
                "there is no state directory at %s; make one with 'quicklog init --state %s "
                "--key-out FILE'",
                path, path);
    else if (errno == EACCES)
        ql_fail(error, QL_ERROR_STATE,
                "cannot open the state directory %s: %s; run as its owner or as root, or make one "
                "for this user with 'quicklog init --owner'",
                path, g_strerror(errno));
    else
        ql_fail_errno(error, "cannot open the state directory %s", path);
}

QlDir *ql_dir_open_bare(const char *path, GError **error)
{
    g_autofree char *resolved = ql_file_resolve(path);
    g_auto(QlFd) fd = resolved ? open(resolved, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        fail_to_open(path, error);
        return NULL;
    }
    QlDir *dir = g_new(QlDir, 1);
    *dir = (QlDir){g_steal_pointer(&resolved), ql_fd_steal(&fd), status.st_uid, status.st_gid};
    read_boot_id(&dir->boot);
    return dir;
}

static bool is_state(int dir)
{
    struct stat status;
    return fstatat(dir, QL_FILE_LEDGER_KEY, &status, AT_SYMLINK_NOFOLLOW) == 0 ||
           fstatat(dir, QL_FILE_WRITERS, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool check_dir(const QlDir *dir, GError **error)
{
    if (!is_state(dir->fd)) {
        g_autoptr(GPtrArray) names = ql_file_list(dir->fd, ".");
        if (names && names->len > 0)
            return ql_fail(error, QL_ERROR_STATE,
                           "%s is not a state directory; check the path, or make a new one with "
                           "'quicklog init --state DIR --key-out FILE'",
                           dir->path);
        errno = ENOENT;
        fail_to_open(dir->path, error);
        return false;
    }
    struct stat status;
    if (fstat(dir->fd, &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        return ql_fail(error, QL_ERROR_STATE,
                       "the state directory %s holds keys but is open to other users; run 'chmod "
                       "700 %s'",
                       dir->path, dir->path);
    return true;
}

QlDir *ql_dir_open(const char *path, GError **error)
{
    g_autoptr(QlDir) dir = ql_dir_open_bare(path, error);
    return dir && check_dir(dir, error) ? g_steal_pointer(&dir) : NULL;
}

void ql_dir_free(QlDir *dir)
{
    ql_fd_clear(&dir->fd);
    g_free(dir->path);
    g_free(dir);
}

gboolean ql_state_is_live(const char *dir)
{
    g_auto(QlFd) fd = open(dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    /* An export cannot pass for live state by having such files planted in it. */
    return fd >= 0 && is_state(fd) && fstatat(fd, QL_FILE_SNAPSHOT, &status, 0) != 0;
}

static int open_folder(const QlDir *dir, const char *folder)
{
    return openat(dir->fd, folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static bool claim(const QlDir *dir, int fd, int flags)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (S_ISREG(status.st_mode) && status.st_uid == dir->uid)
        return true;
    bool is_new = (flags & O_CREAT) && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
                  status.st_size == 0 && status.st_nlink == 1;
    errno = EPERM;
    return is_new && fchown(fd, dir->uid, dir->gid) == 0;
}

int ql_dir_file(const QlDir *dir, const char *folder, const char *name, int flags)
{
    QL_PRIVILEGED_SCOPE;
    g_auto(QlFd) parent = open_folder(dir, folder);
    if (parent < 0)
        return -1;
    g_auto(QlFd) fd = openat(parent, name, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    return fd >= 0 && claim(dir, fd, flags) ? ql_fd_steal(&fd) : -1;
}

bool ql_dir_remove(const QlDir *dir, const char *folder, const char *name)
{
    QL_PRIVILEGED_SCOPE;
    g_auto(QlFd) parent = open_folder(dir, folder);
    return parent >= 0 && unlinkat(parent, name, 0) == 0;
}

bool ql_dir_make(const QlDir *dir, const char *folder)
{
    QL_PRIVILEGED_SCOPE;
    if (mkdirat(dir->fd, folder, 0700) != 0)
        return errno == EEXIST;
    return geteuid() == dir->uid ||
           fchownat(dir->fd, folder, dir->uid, dir->gid, AT_SYMLINK_NOFOLLOW) == 0;
}

bool ql_dir_sync(const QlDir *dir, const char *folder, const char *name)
{
    QL_PRIVILEGED_SCOPE;
    g_auto(QlFd) fd = name ? ql_dir_file(dir, folder, name, O_RDONLY) : open_folder(dir, folder);
    return fd >= 0 && (name ? fdatasync(fd) : fsync(fd)) == 0;
}

bool ql_lock_wait(int fd, int operation, unsigned milliseconds)
{
    for (unsigned waited = 0; flock(fd, operation | LOCK_NB) != 0; waited++) {
        if (errno != EWOULDBLOCK || waited >= milliseconds)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

int ql_dir_join_writers(const QlDir *dir, GError **error)
{
    g_auto(QlFd) fd = ql_dir_file(dir, ".", QL_FILE_WRITERS, O_RDONLY | O_CREAT);
    if (fd >= 0 && ql_lock_wait(fd, LOCK_SH, JOIN_MILLISECONDS))
        return ql_fd_steal(&fd);
    ql_fail_errno(error, "cannot lock %s/" QL_FILE_WRITERS, dir->path);
    return -1;
}

bool ql_dir_has_writers(const QlDir *dir)
{
    g_auto(QlFd) fd = ql_dir_file(dir, ".", QL_FILE_WRITERS, O_RDONLY);
    return fd >= 0 && !ql_lock_wait(fd, LOCK_EX, 3);
}

bool ql_dir_fail_damaged(const QlDir *dir, GError **error, const char *reason)
{
    return ql_fail(error, QL_ERROR_STATE,
                   "the state directory %s is damaged: %s; keep it as evidence and start afresh "
                   "with 'quicklog init --replace --state %s --key-out FILE'",
                   dir->path, reason, dir->path);
}
