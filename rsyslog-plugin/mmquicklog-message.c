/* Makes rsyslog's messages from the library's, or changes them into those. */
#include "mmquicklog.h"
#include "module.h"

static prop_if_t properties = {.ifVersion = propCURR_IF_VERSION};
static prop_t *input_name;

rsRetVal ql_messages_init(void)
{
    rsRetVal result = ql_module_use("prop", &properties);
    return result == RS_RET_OK ? properties.CreateStringProp(&input_name, (uchar *)ql_module.name,
                                                             (int)strlen(ql_module.name))
                               : result;
}

bool ql_message_is_own(const smsg_t *message, bool by_name)
{
    return by_name ? g_str_equal(ql_message_input(message).bytes, ql_module.name)
                   : message->pInputName == input_name;
}

static bool is_absent(QlText field)
{
    return field.length == 1 && *field.bytes == '-';
}

static const char *terminated(QlText field, GString *scratch)
{
    return g_string_append_len(g_string_truncate(scratch, 0), field.bytes, (gssize)field.length)
        ->str;
}

static void set_data(smsg_t *message, const QlOutgoing *outgoing, GString *scratch)
{
    ql_outgoing_format_data(outgoing, g_string_truncate(scratch, 0));
    MsgSetStructuredData(message, scratch->str);
}

static void fill(smsg_t *made, const QlOutgoing *outgoing, GString *scratch)
{
    const QlMessage *message = &outgoing->message;
    setProtocolVersion(made, MSG_RFC5424_PROTOCOL);
    msgSetPRI(made, message->priority);
    MsgSetRawMsg(made, message->text.length ? message->text.bytes : "", message->text.length);
    MsgSetMSGoffs(made, 0);
    MsgSetHOSTNAME(made, (const uchar *)message->host.bytes, (int)message->host.length);
    MsgSetAPPNAME(made, terminated(message->program, scratch));
    if (!is_absent(message->process))
        MsgSetPROCID(made, terminated(message->process, scratch));
    if (!is_absent(message->id))
        MsgSetMSGID(made, terminated(message->id, scratch));
    set_data(made, outgoing, scratch);
}

static bool keeps_stamp(const QlOutgoing *outgoing, const QlIncoming *cause)
{
    return cause && cause->stamp.timeType && !outgoing->is_control &&
           !(outgoing->changed & QL_FIELD_TIME);
}

smsg_t *ql_outgoing_make(const QlOutgoing *outgoing, const QlIncoming *cause, GString *scratch)
{
    struct syslogTime stamp =
        keeps_stamp(outgoing, cause) ? cause->stamp : ql_stamp_in_utc(outgoing->message.time);
    smsg_t *made;
    if (msgConstructWithTime(&made, &stamp, time(NULL)) != RS_RET_OK) {
        ql_module_report("there is no memory for a message, so it will be missing");
        return NULL;
    }
    fill(made, outgoing, scratch);
    MsgSetInputName(made, input_name);
    return made;
}

/* The new text may lie within the old. If it is the old one's end, only its start has to move. */
static void change_text(smsg_t *message, QlText text, GString *scratch)
{
    uchar *raw;
    int length;
    getRawMsg(message, &raw, &length);
    if (text.length && text.bytes + text.length == (char *)raw + length)
        MsgSetMSGoffs(message, length - (int)text.length);
    else
        MsgReplaceMSG(message, (const uchar *)terminated(text, scratch), (int)text.length);
}

bool ql_outgoing_is_applicable(const QlOutgoing *outgoing, const QlIncoming *cause)
{
    return !cause->is_shared && keeps_stamp(outgoing, cause);
}

void ql_outgoing_apply(const QlOutgoing *outgoing, const QlIncoming *cause, GString *scratch)
{
    const QlMessage *wanted = &outgoing->message;
    smsg_t *message = cause->original;
    if (outgoing->changed & QL_FIELD_PRIORITY)
        msgSetPRI(message, wanted->priority);
    if (outgoing->changed & QL_FIELD_HOST || !cause->message.host.length)
        MsgSetHOSTNAME(message, (const uchar *)terminated(wanted->host, scratch),
                       (int)wanted->host.length);
    if (outgoing->changed & QL_FIELD_PROGRAM || !cause->message.program.length)
        MsgSetAPPNAME(message, terminated(wanted->program, scratch));
    if (outgoing->changed & QL_FIELD_PROCESS || !cause->message.process.length)
        MsgSetPROCID(message, terminated(wanted->process, scratch));
    if (outgoing->changed & QL_FIELD_ID || !cause->message.id.length)
        MsgSetMSGID(message, terminated(wanted->id, scratch));
    change_text(message, wanted->text, scratch);
    set_data(message, outgoing, scratch);
}
