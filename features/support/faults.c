/* Preloaded into a writer. It kills the writer at a chosen step, fails its writes, or keeps a copy
 * of each file as it was when last synced. faults.py builds it and gives the orders. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define REPLACE(type, name, parameters)                                                            \
    type faulty_##name parameters __asm__(#name);                                                  \
    type faulty_##name parameters

static struct {
    _Atomic int64_t steps_left, error, keeps_copies, sync_delay_ms;
    char pattern[PATH_MAX]; /* of the files to which the orders apply */
} * orders;
static const char *copies, *host_dir;

typedef struct {
    char text[PATH_MAX];
} Path;

static Path path_of(const char *directory, const char *prefix, long number)
{
    Path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s%ld", directory, prefix, number) < 0)
        abort();
    return path;
}

__attribute__((constructor)) static void map_orders(void)
{
    const char *path = getenv("FAULTS_ORDERS");
    copies = getenv("FAULTS_COPIES");
    host_dir = getenv("FAULTS_HOST");
    int fd = path && copies && host_dir ? open(path, O_RDWR) : -1;
    void *map = mmap(NULL, sizeof *orders, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (map == MAP_FAILED)
        abort();
    close(fd);
    orders = map;
}

static bool matches(const char *path)
{
    return fnmatch(orders->pattern, path, FNM_EXTMATCH) == 0;
}

static bool is_watched(int fd)
{
    char target[PATH_MAX] = {0};
    return orders && readlink(path_of("/proc/self/fd", "", fd).text, target, PATH_MAX - 1) > 0 &&
           matches(target);
}

static bool is_last_step(void)
{
    return atomic_fetch_sub(&orders->steps_left, 1) == 1;
}

static void die(void)
{
    kill(getpid(), SIGKILL);
}

/* The step before a call. Returns whether the call may go ahead, and sets errno if not. */
static bool begin(void)
{
    if (is_last_step())
        die();
    int error = (int)orders->error;
    if (error)
        errno = error;
    return !error;
}

/* The step after a call. */
static ssize_t end(ssize_t result)
{
    if (is_last_step())
        die();
    return result;
}

/* A kill can cut a write short between two pages. That spares one within a single sector. */
static bool can_tear(int fd, size_t count, off_t offset)
{
    struct stat status;
    bool appends = fcntl(fd, F_GETFL) & O_APPEND;
    return appends || fstat(fd, &status) != 0 || offset + (off_t)count > status.st_size;
}

REPLACE(ssize_t, write, (int fd, const void *data, size_t count))
{
    /* An empty write, as omfile makes after lmcry_quicklog, never reaches a disk. */
    if (count == 0 || !is_watched(fd))
        return NEXT(write)(fd, data, count);
    if (!begin())
        return -1;
    if (can_tear(fd, count, lseek(fd, 0, SEEK_CUR)) && is_last_step()) {
        NEXT(write)(fd, data, count / 2);
        die();
    }
    return end(NEXT(write)(fd, data, count));
}

REPLACE(ssize_t, pwrite, (int fd, const void *data, size_t count, off_t offset))
{
    if (!is_watched(fd))
        return NEXT(pwrite)(fd, data, count, offset);
    if (!begin())
        return -1;
    if (can_tear(fd, count, offset) && is_last_step()) {
        NEXT(pwrite)(fd, data, count / 2, offset);
        die();
    }
    return end(NEXT(pwrite)(fd, data, count, offset));
}

REPLACE(int, ftruncate, (int fd, off_t size))
{
    if (!is_watched(fd))
        return NEXT(ftruncate)(fd, size);
    return begin() ? (int)end(NEXT(ftruncate)(fd, size)) : -1;
}

REPLACE(int, posix_fallocate, (int fd, off_t offset, off_t size))
{
    if (!is_watched(fd))
        return NEXT(posix_fallocate)(fd, offset, size);
    return begin() ? (int)end(NEXT(posix_fallocate)(fd, offset, size)) : errno;
}

/* Copies are named by inode, so they follow a rename. */
static void keep_copy(const char *path, const struct stat *status)
{
    int from = S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (from < 0)
        return;
    Path draft = path_of(copies, "draft-", gettid());
    int to = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (sendfile(to, from, NULL, status->st_size) < 0 ||
        rename(draft.text, path_of(copies, "synced-", (long)status->st_ino).text) != 0)
        abort();
    close(from);
    close(to);
}

static int sync_file(int fd, int (*real)(int))
{
    struct stat status;
    if (!is_watched(fd))
        return real(fd);
    if (!begin())
        return -1;
    if (orders->keeps_copies && fstat(fd, &status) == 0)
        keep_copy(path_of("/proc/self/fd", "", fd).text, &status);
    poll(NULL, 0, (int)orders->sync_delay_ms);
    return (int)end(real(fd));
}

REPLACE(int, fsync, (int fd))
{
    return sync_file(fd, NEXT(fsync));
}

REPLACE(int, fdatasync, (int fd))
{
    return sync_file(fd, NEXT(fdatasync));
}

static int keep_if_watched(const char *path, const struct stat *status, int type)
{
    if (type == FTW_F && matches(path))
        keep_copy(path, status);
    return 0;
}

REPLACE(int, syncfs, (int fd))
{
    if (!is_watched(fd))
        return NEXT(syncfs)(fd);
    if (!begin())
        return -1;
    if (orders->keeps_copies)
        ftw(host_dir, keep_if_watched, 8);
    return (int)end(NEXT(syncfs)(fd));
}
