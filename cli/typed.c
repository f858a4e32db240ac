#include "typed.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define FILE_MAX ((gsize)16 << 20)
#define BOM "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

/* Windows editors and PowerShell write UTF-16. Other text stays as it is, since names are ASCII and
 * nothing else in the file is read. */
static char *decode(const char *bytes, gsize length, GError **error)
{
    bool little = length >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0;
    bool big = length >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0;
    g_autofree char *converted = NULL;
    if (little || big)
        bytes = converted = g_convert(bytes, (gssize)length, "UTF-8",
                                      little ? "UTF-16LE" : "UTF-16BE", NULL, &length, NULL);
    if (bytes && !memchr(bytes, '\0', length))
        return g_strndup(bytes, length);
    g_set_error(error, QL_ERROR, QL_ERROR_USAGE, "it is not plain text; save it as UTF-8");
    return NULL;
}

/* A BOM can start any line of files that were joined. */
const char *typed_skip_blanks(const char *text)
{
    for (;;) {
        if (*text == ' ' || *text == '\t')
            text++;
        else if (strncmp(text, BOM, strlen(BOM)) == 0)
            text += strlen(BOM);
        else if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
            text += strlen(NO_BREAK_SPACE);
        else
            return text;
    }
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

GStrv typed_lines(const char *bytes, gsize length, GError **error)
{
    g_autofree char *text = decode(bytes, length, error);
    if (!text)
        return NULL;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (const char *line = text; *line; line = next_line(line)) {
        const char *start = typed_skip_blanks(line);
        g_autofree char *copy = g_strndup(start, *start == '#' ? 0 : strcspn(start, "\r\n"));
        g_strv_builder_add(lines, copy);
    }
    return g_strv_builder_end(lines);
}

static bool read_to_end(int fd, GString *bytes, GError **error)
{
    char block[8192];
    ssize_t count;
    while ((count = read(fd, block, sizeof block)) > 0) {
        g_string_append_len(bytes, block, count);
        if (bytes->len > FILE_MAX)
            return fail(error, QL_ERROR_USAGE,
                        "it is over 16 MiB; check that it is the list that you mean");
    }
    return count == 0 || fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
}

bool typed_read(const char *path, GString *bytes, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
    bool done = read_to_end(fd, bytes, error);
    close(fd);
    return done;
}
