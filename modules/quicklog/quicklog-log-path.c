#include "quicklog-log-path.h"

#include <quicklog.h>

#include <messages.h>
#include <scratch-buffers.h>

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
    if (ql_path_mend(result))
        warn_once(path, result->str);
    return result->str;
}
