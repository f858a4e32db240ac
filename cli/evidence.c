#include "evidence.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNPACKED "export"

static bool is_stdin(const char *name)
{
    return g_str_equal(name, "-");
}

static bool is_tar(const char *name)
{
    struct stat status;
    return name && (is_stdin(name) || (stat(name, &status) == 0 && !S_ISDIR(status.st_mode)));
}

bool evidence_prepare(const Args *args, Scratch **scratch, GError **error)
{
    return !is_tar(args_value(args, "evidence", NULL)) || (*scratch = scratch_new(error)) != NULL;
}

bool evidence_max_size(const Args *args, guint64 *size, GError **error)
{
    static const char units[] = "KMGT";
    const char *text = args_value(args, "max-size", NULL);
    *size = 0;
    if (!text)
        return true;
    size_t digits = strspn(text, "0123456789");
    const char *unit =
        strlen(text) == digits + 1 ? strchr(units, g_ascii_toupper(text[digits])) : NULL;
    if (unit ? digits <= 6 : digits <= 18 && !text[digits])
        *size = g_ascii_strtoull(text, NULL, 10) << (unit ? 10 * (unit - units + 1) : 0);
    return *size > 0 ||
           fail(error, QL_ERROR_USAGE,
                "--max-size takes a number of bytes, or one such as 500M or 20G, not '%s'", text);
}

char *evidence_unpack(const Args *args, const Scratch *scratch, int fd, GError **error)
{
    guint64 max_size;
    g_autofree char *dir = scratch_vacate(scratch, UNPACKED);
    bool is_ready = evidence_max_size(args, &max_size, error) &&
                    (mkdir(dir, 0700) == 0 ||
                     fail(error, QL_ERROR_IO, "cannot make %s: %s", dir, g_strerror(errno)));
    return is_ready ? ql_export_unpack(fd, dir, max_size, error) : NULL;
}

void evidence_discard(const Scratch *scratch)
{
    g_free(scratch_vacate(scratch, UNPACKED));
}

static bool check_source(int fd, GError **error)
{
    if (fd < 0)
        return fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
    return !isatty(fd) || fail(error, QL_ERROR_USAGE, "it is a terminal; pipe an export in");
}

char *evidence_open(const Args *args, const Scratch *scratch, GError **error)
{
    const char *name = args_value(args, "evidence", NULL);
    if (!scratch || !is_tar(name))
        return g_strdup(name);
    int fd = is_stdin(name) ? dup(STDIN_FILENO) : open(name, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    char *dir = check_source(fd, error) ? evidence_unpack(args, scratch, fd, error) : NULL;
    if (fd >= 0)
        close(fd);
    if (!dir)
        g_prefix_error(
            error, "cannot take the evidence from %s: ", is_stdin(name) ? "standard input" : name);
    return dir;
}
