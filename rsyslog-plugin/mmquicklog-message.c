/* rsyslog's messages to and from the library's. Only accessors are used, since smsg_t changes. */
#include "mmquicklog.h"
#include "module.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What these inputs read was made on this host, so it cannot have been tagged yet. */
static const char *const local_inputs[] = {"imuxsock", "imjournal", "imklog",   "imkmsg", "imfile",
                                           "immark",   "impstats",  "rsyslogd", NULL};

static prop_if_t properties = {.ifVersion = propCURR_IF_VERSION};
static prop_t *input_name;

rsRetVal ql_messages_init(void)
{
    rsRetVal result = ql_module_use("prop", &properties);
    return result == RS_RET_OK ? properties.CreateStringProp(&input_name, (uchar *)ql_module.name,
                                                             (int)strlen(ql_module.name))
                               : result;
}

static QlText text_of(const char *string)
{
    return (QlText){string, strlen(string)};
}

/* For those that have no accessor, and that the message itself holds. */
static const char *property(smsg_t *message, propid_t id)
{
    rs_size_t length;
    unsigned short must_be_freed;
    return (char *)MsgGetProp(message, NULL, &(msgPropDescr_t){.id = id}, &length, &must_be_freed,
                              NULL);
}

/* In the old format, rsyslog counts the space after the tag as text. */
static QlText read_text(smsg_t *message)
{
    const char *text = (char *)getMSG(message);
    size_t skipped = *text == ' ' && *property(message, PROP_PROTOCOL_VERSION) == '0';
    if (strncmp(text + skipped, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        skipped += strlen(BYTE_ORDER_MARK);
    return (QlText){text + skipped, (size_t)getMSGLen(message) - skipped};
}

static QlText read_data(smsg_t *message)
{
    uchar *data;
    rs_size_t length;
    MsgGetStructuredData(message, &data, &length);
    /* That length has only 16 bits. */
    return text_of((char *)data);
}

bool ql_incoming_read(QlIncoming *incoming, smsg_t *message)
{
    uchar *input;
    int length;
    getInputName(message, &input, &length);
    if (g_str_equal(input, ql_module.name))
        return false;
    incoming->is_local = g_strv_contains(local_inputs, (char *)input);
    incoming->message = (QlMessage){
        .priority = (guint)getPRIi(message),
        .time = ql_stamp_read(&incoming->stamp, message),
        .host = text_of(getHOSTNAME(message)),
        .program = text_of(getAPPNAME(message, LOCK_MUTEX)),
        .process = text_of(getPROCID(message, LOCK_MUTEX)),
        .id = text_of(property(message, PROP_MSGID)),
        .data = read_data(message),
        .text = read_text(message),
    };
    return true;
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
    ql_outgoing_format_data(outgoing, g_string_truncate(scratch, 0));
    MsgSetStructuredData(made, scratch->str);
}

void ql_outgoing_submit(const QlOutgoing *outgoing, const QlIncoming *cause, ruleset_t *ruleset,
                        GString *scratch)
{
    bool keeps_stamp = cause && cause->stamp.timeType && !outgoing->is_control &&
                       !(outgoing->changed & QL_FIELD_TIME);
    struct syslogTime stamp = keeps_stamp ? cause->stamp : ql_stamp_in_utc(outgoing->message.time);
    smsg_t *made;
    if (msgConstructWithTime(&made, &stamp, time(NULL)) != RS_RET_OK) {
        ql_module_report("there is no memory for a message, so it will be missing");
        return;
    }
    fill(made, outgoing, scratch);
    MsgSetInputName(made, input_name);
    MsgSetRuleset(made, ruleset);
    submitMsg2(made);
}
