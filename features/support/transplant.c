/* Preloaded into a program that works on a fixture, which must not notice where it has been put.
 *
 * A log is its canonical path. Here that of ./log is /proc/self/cwd/log, which the kernel itself
 * follows to the right place. The boot id is in the file ./boot_id, if there is one. */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *moved_realpath(const char *path, char *out) __asm__("realpath");
char *fortified_realpath(const char *path, char *out, size_t size) __asm__("__realpath_chk");
int moved_open(const char *path, int flags, ...) __asm__("open");

/* What follows the working directory in a path that lies within ./log, or else NULL. */
static const char *within_logs(const char *path)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here) || strncmp(path, here, strlen(here)) != 0)
        return NULL;
    const char *rest = path + strlen(here);
    return strcmp(rest, "/log") == 0 || strncmp(rest, "/log/", strlen("/log/")) == 0 ? rest : NULL;
}

char *moved_realpath(const char *path, char *out)
{
    char *real = canonicalize_file_name(path);
    if (!real)
        return NULL;
    char moved[PATH_MAX];
    const char *rest = within_logs(real);
    int length =
        snprintf(moved, sizeof moved, "%s%s", rest ? "/proc/self/cwd" : real, rest ? rest : "");
    free(real);
    if (length < 0 || length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    return out ? memcpy(out, moved, (size_t)length + 1) : strdup(moved);
}

char *fortified_realpath(const char *path, char *out, size_t size)
{
    if (size < PATH_MAX)
        abort();
    return moved_realpath(path, out);
}

int moved_open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (strcmp(path, "/proc/sys/kernel/random/boot_id") == 0 && access("boot_id", F_OK) == 0)
        path = "boot_id";
    return openat(AT_FDCWD, path, flags, mode);
}
