#include "wire/line.h"

#include "wire/escape.h"
#include "wire/scan.h"

/* Each of these reads at the start of `rest`, and returns how much it took with the space after it,
 * or 0. */

/* With the version. */
static size_t read_priority(QlSpan rest, guint *priority)
{
    if (!ql_span_starts(rest, "<"))
        return 0;
    size_t end = 1;
    guint value = 0;
    while (end < MIN(rest.length, 4) && rest.data[end] - (unsigned)'0' < 10 &&
           (end == 1 || value > 0))
        value = value * 10 + (guint)(rest.data[end++] - '0');
    *priority = value;
    return end > 1 && value <= QL_PRIORITY_MAX && ql_span_starts(ql_span_from(rest, end), ">1 ")
               ? end + 3
               : 0;
}

static size_t read_time(QlSpan rest, gint64 *time)
{
    size_t length = ql_stamp_parse(rest, time);
    return length > 0 && ql_span_starts(ql_span_from(rest, length), " ") ? length + 1 : 0;
}

static inline QlBytes mark_spaces(QlBytes bytes)
{
    return (QlBytes)(bytes == ' ');
}

static inline size_t read_word(QlSpan rest, QlText *word)
{
    size_t length = ql_scan(rest, mark_spaces);
    *word = (QlText){(const char *)rest.data, length};
    return length > 0 && length < rest.length ? length + 1 : 0;
}

static inline bool pass(QlSpan *rest, size_t length)
{
    *rest = ql_span_from(*rest, length);
    return length > 0;
}

bool ql_line_parse(QlSpan line, QlMessage *message, QlData *data)
{
    QlSpan rest = line;
    message->time = QL_NO_TIME;
    message->host = (QlText){"", 0};
    if (!pass(&rest, read_priority(rest, &message->priority)) ||
        !pass(&rest, read_time(rest, &message->time)) ||
        !pass(&rest, read_word(rest, &message->host)) ||
        !pass(&rest, read_word(rest, &message->program)) ||
        !pass(&rest, read_word(rest, &message->process)) ||
        !pass(&rest, read_word(rest, &message->id)))
        return false;
    message->data = (QlText){(const char *)rest.data, ql_data_parse(rest, data)};
    if (!pass(&rest, message->data.length) ||
        (rest.length > 0 && !pass(&rest, rest.data[0] == ' ')))
        return false;
    pass(&rest, ql_span_starts(rest, QL_BYTE_ORDER_MARK) ? strlen(QL_BYTE_ORDER_MARK) : 0);
    message->text = ql_text_of_span(rest);
    return line.length <= QL_LINE_MAX;
}
