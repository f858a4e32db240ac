#include "accept.h"

#include "fail.h"

#include <string.h>

static const char *skip_label(const char *text)
{
    bool labelled = g_ascii_strncasecmp(text, ACCEPT_LABEL, strlen(ACCEPT_LABEL)) == 0;
    text += labelled ? strlen(ACCEPT_LABEL) : 0;
    return text + strspn(text, " ");
}

static bool starts_with_id(const char *text)
{
    return strspn(text, "0123456789abcdefABCDEF") == ACCEPT_ID_DIGITS &&
           !g_ascii_isalnum(text[ACCEPT_ID_DIGITS]);
}

static bool read_line(const char *line, guint number, GStrvBuilder *ids, GError **error)
{
    if (*line == '\0')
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

static GStrv read_lines(GStrv lines, GError **error)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (guint i = 0; lines[i]; i++)
        if (!read_line(lines[i], i + 1, ids, error))
            return NULL;
    return g_strv_builder_end(ids);
}

GStrv accept_load(const char *path, GError **error)
{
    g_auto(GStrv) lines = ql_list_load(path, error);
    GStrv ids = lines ? read_lines(lines, error) : NULL;
    if (!ids)
        g_prefix_error(error, "cannot use the accept file %s: ", path);
    return ids;
}
