#include "stream/shape.h"

#include "format/clock.h"
#include "wire/control.h"
#include "wire/escape.h"

#include <arpa/inet.h>

#define YEAR_2100 INT64_C(4102444800)
#define USER_FACILITY 8
/* PRI, version, time, spaces, a byte order mark, and our element with a seal and a part. */
#define OVERHEAD 170
/* What relays' seals may add. The default size and this stay below rsyslog's 8,096. */
#define RELAY_ALLOWANCE 600
/* Our element, its four seals and a part must still fit. */
#define OWN_DATA_MAX (QL_DATA_MAX - 8)

static bool is_host_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '.' || byte == '-' || byte == '_';
}

static bool is_word_byte(char byte)
{
    return byte > ' ' && byte <= '~';
}

/* Returns whether it changed the field, which is then in `buffer`. */
static inline bool shape_word(QlText *field, bool (*is_allowed)(char), char *buffer, size_t size)
{
    if (field->length == 0) {
        *field = (QlText){"-", 1};
        return false;
    }
    size_t length = MIN(field->length, size - 1);
    size_t good = 0;
    while (good < length && is_allowed(field->bytes[good]))
        good++;
    if (good == field->length)
        return false;
    for (size_t i = 0; i < length; i++)
        buffer[i] = (char)(is_allowed(field->bytes[i]) ? field->bytes[i] : '_');
    buffer[length] = '\0';
    *field = (QlText){buffer, length};
    return true;
}

/* syslog-ng rejects a message whose host has a colon, unless it is this. */
static bool is_ipv6_address(QlText host)
{
    char text[INET6_ADDRSTRLEN] = "";
    struct in6_addr address;
    if (host.length >= sizeof text)
        return false;
    memcpy(text, host.bytes, host.length);
    return strlen(text) == host.length && inet_pton(AF_INET6, text, &address) == 1;
}

static guint shape_header(const QlShape *shape, QlMessage *message, QlOutbox *outbox)
{
    guint changed = 0;
    if (message->priority > QL_PRIORITY_MAX) {
        message->priority = USER_FACILITY + message->priority % 8;
        changed |= QL_FIELD_PRIORITY;
    }
    if (message->time < QL_DAY_SECONDS * QL_MICROSECONDS ||
        message->time >= YEAR_2100 * QL_MICROSECONDS) {
        gint64 now = ql_clock_now();
        message->time = CLAMP(now, QL_DAY_SECONDS, YEAR_2100 - 1) * QL_MICROSECONDS;
        changed |= QL_FIELD_TIME;
    }
    QlText host = message->host;
    if (shape_word(&message->host, is_host_byte, outbox->host, sizeof outbox->host)) {
        if (is_ipv6_address(host))
            message->host = host;
        else
            changed |= QL_FIELD_HOST;
    }
    if (ql_span_is(ql_span_of_text(message->host), "-")) {
        message->host = (QlText){shape->host, shape->host_length};
        changed |= QL_FIELD_HOST;
    }
    if (shape_word(&message->program, is_word_byte, outbox->program, sizeof outbox->program))
        changed |= QL_FIELD_PROGRAM;
    if (shape_word(&message->process, is_word_byte, outbox->process, sizeof outbox->process))
        changed |= QL_FIELD_PROCESS;
    if (shape_word(&message->id, is_word_byte, outbox->id, sizeof outbox->id))
        changed |= QL_FIELD_ID;
    return changed;
}

static bool has_any(QlSpan span, const char *bytes)
{
    for (size_t i = 0; i < span.length; i++)
        if (span.data[i] >= '.' && strchr(bytes, span.data[i]))
            return true;
    return false;
}

/* syslog-ng keeps a parameter under the name ID.NAME, and must find the same dot again. It rewrites
 * a bracket, and rsyslog takes a backslash for an escape. */
static bool is_misread(const QlData *data, guint index)
{
    const QlDatum *datum = &data->items[index];
    if (datum->name.length > 0)
        return has_any(datum->name, ".[\\");
    bool is_empty = index + 1 == data->count || data->items[index + 1].name.length == 0;
    return has_any(datum->id, is_empty ? ".[\\" : "[\\");
}

static bool read_sound_data(QlText field, QlOutbox *outbox)
{
    const QlData *data = &outbox->data;
    if (!ql_data_parse_field(field, &outbox->data) || !ql_seals_find(data, &outbox->seals) ||
        (data->count > 0 && !ql_escape_is_printable(ql_span_of_text(field))))
        return false;
    for (guint i = 0; i < data->count; i++)
        if (is_misread(data, i))
            return false;
    return true;
}

/* Of everything but the structured data and the text. */
static size_t header_size(const QlShape *shape, const QlMessage *message)
{
    return OVERHEAD + shape->host_length + message->host.length + message->program.length +
           message->process.length + message->id.length;
}

/* Whether an earlier sender could have made it, so that it must go on as it is. */
static bool is_relayed(const QlShape *shape, const QlOutgoing *outgoing, const QlOutbox *outbox)
{
    const QlMessage *message = &outgoing->message;
    return (outbox->seals.count > 0 ||
            (outbox->data.count == 0 && ql_control_is_claimed(message))) &&
           outgoing->changed == 0 &&
           outbox->data.count + QL_SEALS_MAX - outbox->seals.count <= QL_DATA_MAX &&
           header_size(shape, message) + message->data.length + message->text.length <=
               shape->size + RELAY_ALLOWANCE &&
           ql_escape_is_done(ql_span_of_text(message->text));
}

static void move_data_to_text(QlOutgoing *outgoing, QlOutbox *outbox)
{
    QlMessage *message = &outgoing->message;
    GString *text = g_string_truncate(outbox->scratch, 0);
    g_string_append_c(g_string_append_len(text, message->data.bytes, (gssize)message->data.length),
                      ' ');
    g_string_append_len(text, message->text.bytes, (gssize)message->text.length);
    message->text = (QlText){text->str, text->len - (message->text.length == 0)};
    message->data = (QlText){"", 0};
    outgoing->changed |= QL_FIELD_DATA | QL_FIELD_TEXT;
    read_sound_data(message->data, outbox);
}

static void add_escaped_parts(QlOutgoing *outgoing, size_t room, QlOutbox *outbox)
{
    outgoing->changed |= QL_FIELD_TEXT;
    for (QlSpan rest = ql_span_of_text(outgoing->message.text); rest.length > 0;) {
        QlOutboxItem *item = ql_outbox_add_part(outbox, outgoing);
        rest = ql_span_from(rest, ql_escape(rest, room, item->text));
        item->outgoing.message.text = (QlText){item->text->str, item->text->len};
    }
    for (guint i = 0; outbox->part_count > 1 && i < outbox->part_count; i++) {
        QlOutboxItem *item = outbox->parts->pdata[i];
        g_snprintf(item->part, sizeof item->part, "%u/%u", i + 1, outbox->part_count);
        item->outgoing.part = item->part;
    }
}

static void name_element(const QlShape *shape, QlOutgoing *outgoing, QlOutbox *outbox)
{
    QlSpan element = outbox->seals.element;
    if (element.length > 0) {
        *(char *)mempcpy(outbox->element, element.data, element.length) = '\0';
    } else {
        memcpy(outbox->element, shape->element, sizeof shape->element);
        QlDatum ours = {ql_span(outbox->element, shape->element_length), ql_span_of("")};
        if (outbox->data.count == 0)
            outbox->data.items[outbox->data.count++] = ours;
        else
            ql_data_add(&outbox->data, ours);
    }
    outgoing->element = outbox->element;
}

void ql_shape_message(const QlShape *shape, const QlMessage *message, bool is_local,
                      QlOutbox *outbox)
{
    QlOutgoing outgoing = {*message};
    outgoing.changed = shape_header(shape, &outgoing.message, outbox);
    bool is_sound = read_sound_data(message->data, outbox);
    if (!is_local && is_sound && is_relayed(shape, &outgoing, outbox)) {
        name_element(shape, &outgoing, outbox);
        ql_outbox_add_part(outbox, &outgoing);
        return;
    }
    size_t room = shape->size - header_size(shape, &outgoing.message);
    if (!is_sound || outbox->seals.element.length > 0 || outbox->data.count > OWN_DATA_MAX ||
        message->data.length > room / 2)
        move_data_to_text(&outgoing, outbox);
    name_element(shape, &outgoing, outbox);
    room -= outgoing.message.data.length;
    QlSpan text = ql_span_of_text(outgoing.message.text);
    if (!(outgoing.changed & QL_FIELD_TEXT) && text.length <= room && ql_escape_is_needless(text))
        ql_outbox_add_part(outbox, &outgoing);
    else
        add_escaped_parts(&outgoing, room, outbox);
}
