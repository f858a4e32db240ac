#include "wire/sdata.h"

#include "wire/scan.h"

#define NAME_MAX_LENGTH 32

static inline int compare_spans(QlSpan a, QlSpan b)
{
    if (a.data == b.data && a.length == b.length)
        return 0;
    size_t common = MIN(a.length, b.length);
    for (size_t i = 0; i < common; i++)
        if (a.data[i] != b.data[i])
            return a.data[i] - b.data[i];
    return (a.length > b.length) - (a.length < b.length);
}

static inline int compare(const QlDatum *a, const QlDatum *b)
{
    int order = compare_spans(a->id, b->id);
    return order ? order : compare_spans(a->name, b->name);
}

static inline bool add(QlData *data, QlDatum datum)
{
    guint at = data->count;
    int order = 1;
    while (at > 0 && (order = compare(&datum, &data->items[at - 1])) < 0)
        at--;
    if (order == 0 || data->count == QL_DATA_MAX)
        return false;
    for (guint i = data->count++; i > at; i--)
        data->items[i] = data->items[i - 1];
    data->items[at] = datum;
    return true;
}

bool ql_data_add(QlData *data, QlDatum datum)
{
    return add(data, datum);
}

static inline bool take(QlSpan *rest, uint8_t byte)
{
    if (rest->length == 0 || rest->data[0] != byte)
        return false;
    *rest = ql_span_from(*rest, 1);
    return true;
}

static inline QlBytes mark_name_ends(QlBytes bytes)
{
    return (QlBytes)((bytes - '!' > '~' - '!') | (bytes == '"') | (bytes == '=') | (bytes == ']'));
}

static inline bool take_name(QlSpan *rest, QlSpan *name)
{
    size_t length = ql_scan(*rest, mark_name_ends);
    *name = ql_span(rest->data, length);
    *rest = ql_span_from(*rest, length);
    return length > 0 && length <= NAME_MAX_LENGTH;
}

static inline QlBytes mark_specials(QlBytes bytes)
{
    return (QlBytes)((bytes == '"') | (bytes == '\\') | (bytes == ']'));
}

/* Takes the closing quote too. */
static inline bool take_value(QlSpan *rest, QlSpan *value)
{
    size_t length = ql_scan(*rest, mark_specials);
    for (; length < rest->length && rest->data[length] != '"'; length++) {
        if (rest->data[length] == ']')
            return false;
        length += rest->data[length] == '\\';
    }
    if (length >= rest->length)
        return false;
    *value = ql_span(rest->data, length);
    *rest = ql_span_from(*rest, length + 1);
    return true;
}

static inline __attribute__((always_inline)) bool take_element(QlSpan *rest, QlData *data)
{
    QlDatum datum = {.name = ql_span_of(""), .value = ql_span_of("")};
    if (!take_name(rest, &datum.id) || !add(data, datum))
        return false;
    while (take(rest, ' '))
        if (!take_name(rest, &datum.name) || !take(rest, '=') || !take(rest, '"') ||
            !take_value(rest, &datum.value) || !add(data, datum))
            return false;
    return take(rest, ']');
}

size_t ql_data_parse(QlSpan text, QlData *data)
{
    QlSpan rest = text;
    data->count = 0;
    if (take(&rest, '-'))
        return 1;
    while (take(&rest, '['))
        if (!take_element(&rest, data))
            return 0;
    return text.length - rest.length;
}

bool ql_data_parse_field(QlText field, QlData *data)
{
    return ql_data_parse(ql_span_of_text(field), data) == field.length;
}

uint8_t *ql_datum_unescape(const QlDatum *datum, uint8_t *out)
{
    QlSpan value = datum->value;
    for (size_t i = 0; i < value.length; i++) {
        uint8_t next = i + 1 < value.length ? value.data[i + 1] : 0;
        i += value.data[i] == '\\' && (next == '"' || next == '\\' || next == ']');
        *out++ = value.data[i];
    }
    return out;
}
