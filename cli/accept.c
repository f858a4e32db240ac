#include "accept.h"

#include "fail.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define FILE_MAX ((gsize)16 << 20)
#define BOM "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

/* Windows editors and PowerShell write UTF-16. Other text stays as it is, since ids are ASCII and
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
static const char *skip_blanks(const char *text)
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

static const char *skip_label(const char *text)
{
    bool labelled = g_ascii_strncasecmp(text, ACCEPT_LABEL, strlen(ACCEPT_LABEL)) == 0;
    return labelled ? skip_blanks(text + strlen(ACCEPT_LABEL)) : text;
}

static bool starts_with_id(const char *text)
{
    return strspn(text, "0123456789abcdefABCDEF") == ACCEPT_ID_DIGITS &&
           !g_ascii_isalnum(text[ACCEPT_ID_DIGITS]);
}

static bool read_line(const char *line, guint number, GStrvBuilder *ids, GError **error)
{
    line = skip_blanks(line);
    if (*line == '\0' || strchr("#\r\n", *line))
        return true;
    line = skip_label(line);
    if (!starts_with_id(line))
        return fail(error, QL_ERROR_USAGE,
                    "line %u does not start with a finding's id, which is %d digits 0-9 and a-f; "
                    "copy the id from the report, or start the line with #",
                    number, ACCEPT_ID_DIGITS);
    g_autofree char *id = g_ascii_strdown(line, ACCEPT_ID_DIGITS);
    g_strv_builder_add(ids, id);
    return true;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

GStrv accept_parse(const char *bytes, gsize length, GError **error)
{
    g_autofree char *text = decode(bytes, length, error);
    if (!text)
        return NULL;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    guint number = 1;
    for (const char *line = text; *line; line = next_line(line))
        if (!read_line(line, number++, ids, error))
            return NULL;
    return g_strv_builder_end(ids);
}

static bool read_to_end(int fd, GString *bytes, GError **error)
{
    char block[8192];
    ssize_t count;
    while ((count = read(fd, block, sizeof block)) > 0) {
        g_string_append_len(bytes, block, count);
        if (bytes->len > FILE_MAX)
            return fail(error, QL_ERROR_USAGE, "it is over 16 MiB; give a list of finding ids");
    }
    return count == 0 || fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
}

static bool read_file(const char *path, GString *bytes, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, QL_ERROR_IO, "%s", g_strerror(errno));
    bool done = read_to_end(fd, bytes, error);
    close(fd);
    return done;
}

GStrv accept_load(const char *path, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    GStrv ids = read_file(path, bytes, error) ? accept_parse(bytes->str, bytes->len, error) : NULL;
    if (!ids)
        g_prefix_error(error, "cannot use the accept file %s: ", path);
    return ids;
}
