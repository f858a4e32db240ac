/* Paths that a sender has had a say in. */
#include <quicklog.h>

#include <limits.h>

/* A path that can never be opened would hold up a source under flow control for good. This limit
 * leaves room for the directories that a relative path or a link adds. */
#define LONGEST_PATH (PATH_MAX / 2)
#define STAND_IN '_'

/* Each of the mend functions tells whether it changed anything. */

static gboolean mend_bytes(GString *path)
{
    gboolean changed = path->len > LONGEST_PATH;
    g_string_truncate(path, LONGEST_PATH);
    for (char *nul; (nul = memchr(path->str, '\0', path->len)); changed = TRUE)
        *nul = STAND_IN;
    return changed;
}

/* Mends the name between two slashes that takes `*length` bytes from `start`. */
static gboolean mend_name(GString *path, gsize start, gsize *length)
{
    char *name = path->str + start;
    gboolean is_last = start + *length == path->len;

    if (*length > NAME_MAX) {
        g_string_erase(path, (gssize)(start + NAME_MAX), (gssize)(*length - NAME_MAX));
        *length = NAME_MAX;
    } else if (*length == 2 && name[0] == '.' && name[1] == '.') {
        name[0] = name[1] = STAND_IN;
    } else if ((*length == 0 && is_last) || (*length == 1 && name[0] == '.')) {
        g_string_overwrite_len(path, start, &(char){STAND_IN}, 1);
        *length = 1;
    } else {
        return FALSE;
    }
    return TRUE;
}

gboolean ql_path_mend(GString *path)
{
    gboolean changed = mend_bytes(path);
    for (gsize start = 0; start <= path->len;) {
        gsize length = strcspn(path->str + start, "/");
        changed |= mend_name(path, start, &length);
        start += length + 1;
    }
    return changed;
}
