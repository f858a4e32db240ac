/* The work is done by a LogWriter that is never started. Such a writer does not count, so the
 * messages whose text can hold a sequence number take a way of their own. */
#include "quicklog-line-format.h"

#include "quicklog-compat.h"

#include <cfg.h>
#include <logmsg/logmsg.h>

#define SEQUENCE_ID ".SDATA.meta.sequenceId"

struct QlLineFormat {
    const LogWriterOptions *options;
    LogWriter *stock;
    guint numbered;
};

QlLineFormat *ql_line_format_new(LogWriterOptions *options, GlobalConfig *cfg)
{
    QlLineFormat *format = g_new0(QlLineFormat, 1);
    format->options = options;
    format->stock = log_writer_new(LW_FORMAT_FILE, cfg);
    log_writer_set_options(format->stock, NULL, options, "quicklog", NULL);
    return format;
}

void ql_line_format_free(QlLineFormat *format)
{
    log_pipe_unref((LogPipe *)format->stock);
    g_free(format);
}

static gboolean is_skipped(const LogWriterOptions *options, const LogMessage *msg)
{
    return (msg->flags & LF_INTERNAL) && (msg->flags & LF_MARK) &&
           options->mark_mode != MM_INTERNAL;
}

static gboolean is_numbered(const LogWriterOptions *options G_GNUC_UNUSED, const LogMessage *msg)
{
    return QL_NUMBERS_LOCAL(options->options) &&
           (QL_NUMBERS_ALL(options->options) || (msg->flags & LF_LOCAL));
}

static gint next_number(QlLineFormat *format)
{
    return (gint)((guint)g_atomic_int_add(&format->numbered, 1) % G_MAXINT32) + 1;
}

/* The stock writer takes the number of a relayed message from its structured data. */
static void format_as_relayed(QlLineFormat *format, LogMessage *msg, GString *line)
{
    LogPathOptions no_ack = LOG_PATH_OPTIONS_INIT_NOACK;
    LogMessage *copy = log_msg_clone_cow(msg, &no_ack);
    g_autofree char *number = g_strdup_printf("%d", next_number(format));

    copy->flags &= ~LF_LOCAL;
    if (!*log_msg_get_value_by_name(copy, SEQUENCE_ID, NULL))
        log_msg_set_value_by_name(copy, SEQUENCE_ID, number, -1);
    log_writer_format_log(format->stock, copy, line);
    log_msg_unref(copy);
}

static void join_lines(GString *line)
{
    for (gsize i = 0; i + 1 < line->len; i++) {
        if (line->str[i] == '\n' || line->str[i] == '\r' || line->str[i] == '\0')
            line->str[i] = ' ';
    }
}

static void format_by_template(QlLineFormat *format, LogTemplate *template, LogMessage *msg,
                               GString *line)
{
    const LogWriterOptions *options = format->options;
    LogTemplateEvalOptions context = {
        .opts = &options->template_options, .tz = LTZ_SEND, .seq_num = next_number(format)};

    log_template_format(template, msg, &context, line);
    if (options->options & LWO_NO_MULTI_LINE)
        join_lines(line);
    if (options->truncate_size >= 0)
        g_string_truncate(line, (gsize)options->truncate_size);
}

void ql_line_format_apply(QlLineFormat *format, LogMessage *msg, GString *line)
{
    const LogWriterOptions *options = format->options;
    LogTemplate *template = options->template ? options->template : options->file_template;
    gboolean numbered = is_numbered(options, msg);

    if (is_skipped(options, msg))
        g_string_truncate(line, 0);
    else if (numbered && (options->options & LWO_SYSLOG_PROTOCOL))
        format_as_relayed(format, msg, line);
    else if (numbered && template)
        format_by_template(format, template, msg, line);
    else
        log_writer_format_log(format->stock, msg, line);
}
