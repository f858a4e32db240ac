#include "wire/line.h"

#include "format/bounds.h"

/* Once `failed` is set, nothing more is taken. */
typedef struct {
    const uint8_t *at, *end;
    bool failed;
} Cursor;

static bool skip(Cursor *cursor, uint8_t byte)
{
    bool found = !cursor->failed && cursor->at < cursor->end && *cursor->at == byte;
    cursor->at += found;
    return found;
}

static void need(Cursor *cursor, uint8_t byte)
{
    cursor->failed = !skip(cursor, byte);
}

static bool at_digit(const Cursor *cursor)
{
    return !cursor->failed && cursor->at < cursor->end && (unsigned)(*cursor->at - '0') < 10;
}

static inline gint64 take_number(Cursor *cursor, unsigned digits, gint64 least, gint64 most)
{
    gint64 value = 0;
    for (; digits > 0 && at_digit(cursor); digits--)
        value = value * 10 + (*cursor->at++ - '0');
    cursor->failed |= digits > 0 || value < least || value > most;
    return cursor->failed ? least : value;
}

static guint take_priority(Cursor *cursor)
{
    need(cursor, '<');
    guint value = (guint)take_number(cursor, 1, 0, 9);
    while (value > 0 && value < 100 && at_digit(cursor))
        value = value * 10 + (guint)(*cursor->at++ - '0');
    need(cursor, '>');
    cursor->failed |= value > QL_PRIORITY_MAX;
    return value;
}

/* In days since 1970. */
static gint64 take_date(Cursor *cursor)
{
    static const guint16 before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    gint64 year = take_number(cursor, 4, 1970, 9999);
    need(cursor, '-');
    gint64 month = take_number(cursor, 2, 1, 12);
    need(cursor, '-');
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    gint64 day =
        take_number(cursor, 2, 1, before[month] - before[month - 1] + (is_leap && month == 2));
    gint64 leap_days = (year - 1969) / 4 - (year - 1901) / 100 + (year - 1601) / 400;
    return (year - 1970) * 365 + leap_days + before[month - 1] + (is_leap && month > 2) + day - 1;
}

/* HH:MM, in seconds. */
static gint64 take_clock(Cursor *cursor)
{
    gint64 hours = take_number(cursor, 2, 0, 23);
    need(cursor, ':');
    return hours * 3600 + take_number(cursor, 2, 0, 59) * 60;
}

static gint64 take_fraction(Cursor *cursor)
{
    if (!skip(cursor, '.'))
        return 0;
    gint64 unit = QL_MICROSECONDS / 10;
    gint64 value = unit * take_number(cursor, 1, 0, 9);
    for (unsigned digits = 1; digits < 9 && at_digit(cursor); digits++) {
        unit /= 10;
        value += unit * take_number(cursor, 1, 0, unit ? 9 : 0);
    }
    return value;
}

static gint64 take_time(Cursor *cursor)
{
    gint64 seconds = take_date(cursor) * QL_DAY_SECONDS;
    need(cursor, 'T');
    seconds += take_clock(cursor);
    need(cursor, ':');
    seconds += take_number(cursor, 2, 0, 60);
    gint64 fraction = take_fraction(cursor);
    if (skip(cursor, '+'))
        seconds -= take_clock(cursor);
    else if (skip(cursor, '-'))
        seconds += take_clock(cursor);
    else
        need(cursor, 'Z');
    need(cursor, ' ');
    return cursor->failed ? QL_NO_TIME : seconds * QL_MICROSECONDS + fraction;
}

static QlText take_word(Cursor *cursor)
{
    const uint8_t *start = cursor->at;
    const uint8_t *stop = start;
    while (!cursor->failed && stop < cursor->end && *stop != ' ')
        stop++;
    cursor->at = stop;
    cursor->failed |= stop == start;
    need(cursor, ' ');
    return (QlText){(const char *)start, (gsize)(stop - start)};
}

bool ql_line_parse(QlSpan line, QlMessage *message, QlData *data)
{
    Cursor cursor = {line.data, line.data + line.length};
    message->priority = take_priority(&cursor);
    need(&cursor, '1');
    need(&cursor, ' ');
    message->time = take_time(&cursor);
    message->host = take_word(&cursor);
    message->program = take_word(&cursor);
    message->process = take_word(&cursor);
    message->id = take_word(&cursor);
    if (cursor.failed)
        return false;
    size_t length = ql_data_parse(ql_span(cursor.at, (size_t)(cursor.end - cursor.at)), data);
    message->data = (QlText){(const char *)cursor.at, length};
    cursor.at += length;
    if (cursor.at < cursor.end)
        need(&cursor, ' ');
    QlSpan text = ql_span(cursor.at, (size_t)(cursor.end - cursor.at));
    message->text =
        ql_text_of_span(ql_span_from(text, ql_span_starts(text, "\xef\xbb\xbf") ? 3 : 0));
    return !cursor.failed && length > 0 && line.length <= QL_LINE_MAX;
}
