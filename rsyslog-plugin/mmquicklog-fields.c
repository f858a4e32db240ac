/* Reads rsyslog's messages.
 *
 * The accessors of a message's program, process and time make a string, which another thread must
 * later free. That would cost more than the tagging, so those are read from smsg_t itself. */
#include "mmquicklog.h"
#include "module.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define TEXT(literal) ((QlText){literal, sizeof(literal) - 1})

static QlText text_of(const void *string)
{
    return (QlText){string, strlen(string)};
}

static bool is_laid_out_as_built(smsg_t *probe, const struct syslogTime *stamp)
{
    bool starts_empty = !probe->pInputName && !probe->pCSAPPNAME && !probe->pCSPROCID &&
                        !probe->pCSMSGID && !probe->pszStrucData &&
                        probe->iProtocolVersion == MSG_LEGACY_PROTOCOL;
    bool is_set = MsgSetAPPNAME(probe, "a") == RS_RET_OK && probe->pCSAPPNAME &&
                  !probe->pCSPROCID && MsgSetPROCID(probe, "p") == RS_RET_OK && probe->pCSPROCID &&
                  !probe->pCSMSGID && MsgSetMSGID(probe, "m") == RS_RET_OK && probe->pCSMSGID &&
                  MsgSetStructuredData(probe, "-") == RS_RET_OK && probe->pszStrucData;
    setProtocolVersion(probe, MSG_RFC5424_PROTOCOL);
    return starts_empty && is_set && probe->iRefCount == 1 &&
           probe->iProtocolVersion == MSG_RFC5424_PROTOCOL &&
           probe->tTIMESTAMP.year == stamp->year && probe->tTIMESTAMP.secfrac == stamp->secfrac;
}

rsRetVal ql_fields_init(void)
{
    struct syslogTime stamp = {.year = 2001, .secfrac = 654321};
    smsg_t *probe;
    rsRetVal result = msgConstructWithTime(&probe, &stamp, 0);
    if (result != RS_RET_OK)
        return result;
    bool fits = is_laid_out_as_built(probe, &stamp);
    msgDestruct(&probe);
    return fits ? RS_RET_OK
                : ql_module_refuse("it was built for another rsyslogd; build it with the source of "
                                   "this one");
}

/* What these inputs read was made on this host, so it cannot have been tagged yet. */
static bool is_local(QlText input)
{
    static const QlText locals[] = {TEXT("imuxsock"), TEXT("imjournal"), TEXT("imklog"),
                                    TEXT("imkmsg"),   TEXT("imfile"),    TEXT("immark"),
                                    TEXT("impstats"), TEXT("rsyslogd")};
#pragma GCC unroll 8
    for (size_t i = 0; i < G_N_ELEMENTS(locals); i++)
        if (input.length == locals[i].length &&
            memcmp(input.bytes, locals[i].bytes, locals[i].length) == 0)
            return true;
    return false;
}

QlText ql_message_input(const smsg_t *message)
{
    prop_t *name = message->pInputName;
    return name ? (QlText){(char *)propGetSzStr(name), (size_t)name->len} : TEXT("");
}

/* Whether rsyslog will take that field from the tag. Another holder may be doing so now. */
static bool is_in_tag(const smsg_t *message, cstr_t *const *field)
{
    return message->iProtocolVersion == MSG_LEGACY_PROTOCOL &&
           !__atomic_load_n(field, __ATOMIC_RELAXED);
}

static QlText read_program(smsg_t *message, sbool locking)
{
    return is_in_tag(message, &message->pCSAPPNAME) ? text_of(getProgramName(message, locking))
                                                    : text_of(getAPPNAME(message, locking));
}

/* In a tag, it is between the first opening bracket and the next closing one. */
static QlText read_process(smsg_t *message, sbool locking)
{
    if (!is_in_tag(message, &message->pCSPROCID))
        return text_of(getPROCID(message, locking));
    uchar *tag;
    int length;
    getTAG(message, &tag, &length, locking);
    const char *opening = strchr((char *)tag, '[');
    const char *closing = opening ? strchr(opening, ']') : NULL;
    if (closing)
        return (QlText){opening + 1, (size_t)(closing - opening - 1)};
    /* Only a tag with a NUL in it can still have one. */
    return strlen((char *)tag) < (size_t)length ? text_of(getPROCID(message, locking)) : TEXT("-");
}

static QlText read_id(const smsg_t *message)
{
    return message->pCSMSGID ? text_of(rsCStrGetSzStrNoNULL(message->pCSMSGID)) : TEXT("-");
}

/* The length that rsyslog keeps has only 16 bits. */
static QlText read_data(const smsg_t *message)
{
    return message->pszStrucData ? text_of(message->pszStrucData) : TEXT("-");
}

/* In the old format, rsyslog counts the space after the tag as text. */
static QlText read_text(smsg_t *message)
{
    const char *text = (char *)getMSG(message);
    size_t length = (size_t)getMSGLen(message);
    size_t skipped = *text == ' ' && message->iProtocolVersion == MSG_LEGACY_PROTOCOL;
    if (length - skipped >= strlen(BYTE_ORDER_MARK) &&
        memcmp(text + skipped, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        skipped += strlen(BYTE_ORDER_MARK);
    return (QlText){text + skipped, length - skipped};
}

void ql_incoming_read(QlIncoming *incoming, smsg_t *message)
{
    incoming->original = message;
    incoming->is_local = is_local(ql_message_input(message));
    incoming->is_shared = __atomic_load_n(&message->iRefCount, __ATOMIC_ACQUIRE) > 1;
    sbool locking = incoming->is_shared ? LOCK_MUTEX : MUTEX_ALREADY_LOCKED;
    incoming->stamp = message->tTIMESTAMP;
    incoming->message = (QlMessage){
        .priority = (guint)getPRIi(message),
        .time = ql_stamp_read(&incoming->stamp),
        .host = text_of(getHOSTNAME(message)),
        .program = read_program(message, locking),
        .process = read_process(message, locking),
        .id = read_id(message),
        .data = read_data(message),
        .text = read_text(message),
    };
}
