#include "quicklog-log-path.h"

#include <quicklog.h>

#include <messages.h>
#include <scratch-buffers.h>

#include <limits.h>

/* A path that can never be opened would hold up a source under flow control for good. This limit
 * leaves room for the directories that a relative path or a link adds. */
#define LONGEST_PATH (PATH_MAX / 2)
#define STAND_IN '_'

struct QlLogPath {
    char *text;
    LogTemplate *template;
    const char *literal; /* NULL if the path depends on the message */
    gint warned;
};

static gboolean check_confined(const char *text, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, "/", -1);
    const char *const *list = (const char *const *)names;
    if (text[0] != '$' && !g_strv_contains(list, "..") && !g_strv_contains(list, "."))
        return TRUE;
    g_set_error_literal(error, QL_ERROR, QL_ERROR_USAGE,
                        "a path with macros must start with a fixed directory and have no \".\" or "
                        "\"..\", or a sender could choose any file");
    return FALSE;
}

static gboolean compile(QlLogPath *path, GError **error)
{
    if (!log_template_compile(path->template, path->text, error))
        return FALSE;
    if (!log_template_is_literal_string(path->template))
        return check_confined(path->text, error);
    path->literal = log_template_get_literal_value(path->template, NULL);
    return TRUE;
}

QlLogPath *ql_log_path_new(const char *text, GlobalConfig *cfg, GError **error)
{
    QlLogPath *path = g_new0(QlLogPath, 1);
    path->text = g_strdup(text);
    path->template = log_template_new(cfg, NULL);
    if (compile(path, error))
        return path;
    ql_log_path_free(path);
    return NULL;
}

void ql_log_path_free(QlLogPath *path)
{
    log_template_unref(path->template);
    g_free(path->text);
    g_free(path);
}

const char *ql_log_path_text(const QlLogPath *path)
{
    return path->text;
}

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

static gboolean mend(GString *path)
{
    gboolean changed = mend_bytes(path);
    for (gsize start = 0; start <= path->len;) {
        gsize length = strcspn(path->str + start, "/");
        changed |= mend_name(path, start, &length);
        start += length + 1;
    }
    return changed;
}

/* Only once, or a sender could fill the daemon's own log. */
static void warn_once(QlLogPath *path, const char *mended)
{
    if (!g_atomic_int_compare_and_exchange(&path->warned, FALSE, TRUE))
        return;
    g_autofree char *shown = ql_text_printable(mended);
    msg_warning("quicklog(): a message's fields made an unsafe path, so it is sealed under another "
                "name. Further cases are not reported",
                evt_tag_str("template", path->text), evt_tag_str("filename", shown));
}

const char *ql_log_path_expand(QlLogPath *path, LogMessage *msg, const LogTemplateOptions *options)
{
    if (path->literal)
        return path->literal;

    GString *result = scratch_buffers_alloc();
    LogTemplateEvalOptions context = {.opts = options, .tz = LTZ_LOCAL};
    log_template_format(path->template, msg, &context, result);
    if (mend(result))
        warn_once(path, result->str);
    return result->str;
}
