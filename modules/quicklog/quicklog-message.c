#include "quicklog-message.h"

static QlText value_of(const LogMessage *msg, NVHandle handle)
{
    gssize length;
    const char *bytes = log_msg_get_value(msg, handle, &length);
    return (QlText){bytes, (gsize)length};
}

QlMessage ql_message_view(const LogMessage *msg, GString *data)
{
    const UnixTime *stamp = &msg->timestamps[LM_TS_STAMP];

    g_string_truncate(data, 0);
    if (msg->num_sdata)
        log_msg_append_format_sdata(msg, data, 0);
    return (QlMessage){
        .priority = msg->pri,
        .time = stamp->ut_sec * G_USEC_PER_SEC + stamp->ut_usec,
        .host = value_of(msg, LM_V_HOST),
        .program = value_of(msg, LM_V_PROGRAM),
        .process = value_of(msg, LM_V_PID),
        .id = value_of(msg, LM_V_MSGID),
        .data = {data->str, data->len},
        .text = value_of(msg, LM_V_MESSAGE),
    };
}

/* To syslog-ng an absent field is empty. */
static void set_header(LogMessage *msg, NVHandle handle, QlText text)
{
    gboolean is_absent = text.length == 1 && text.bytes[0] == '-';
    log_msg_set_value(msg, handle, text.bytes, is_absent ? 0 : (gssize)text.length);
}

void ql_message_set(LogMessage *msg, const QlMessage *fields, guint which)
{
    if (which & QL_FIELD_PRIORITY)
        msg->pri = (guint16)fields->priority;
    if (which & QL_FIELD_TIME) {
        msg->timestamps[LM_TS_STAMP].ut_sec = fields->time / G_USEC_PER_SEC;
        msg->timestamps[LM_TS_STAMP].ut_usec = (guint32)(fields->time % G_USEC_PER_SEC);
    }
    if (which & QL_FIELD_HOST)
        set_header(msg, LM_V_HOST, fields->host);
    if (which & QL_FIELD_PROGRAM)
        set_header(msg, LM_V_PROGRAM, fields->program);
    if (which & QL_FIELD_PROCESS)
        set_header(msg, LM_V_PID, fields->process);
    if (which & QL_FIELD_ID)
        set_header(msg, LM_V_MSGID, fields->id);
    if (which & QL_FIELD_TEXT)
        log_msg_set_value(msg, LM_V_MESSAGE, fields->text.bytes, (gssize)fields->text.length);
}

void ql_message_inject(LogPipe *pipe, LogMessage *msg, gboolean is_kept)
{
    LogPathOptions path_options = {.flow_control_requested = is_kept};
    log_pipe_forward_msg(pipe, msg, &path_options);
}
