#include "wire/sdata.h"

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

static inline bool take_name(QlSpan *rest, QlSpan *name)
{
    static const bool is_allowed[256] = {
        ['!'] = true, ['#' ... '<'] = true, ['>' ... '\\'] = true, ['^' ... '~'] = true};
    size_t length = 0;
    while (length < rest->length && is_allowed[rest->data[length]])
        length++;
    *name = ql_span(rest->data, length);
    *rest = ql_span_from(*rest, length);
    return length > 0 && length <= NAME_MAX_LENGTH;
}

/* Passes over whole blocks that have no quote, backslash or closing bracket. */
static inline size_t skip_plain(QlSpan text)
{
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    size_t length = 0;
    for (Bytes bytes; text.length - length >= sizeof bytes; length += sizeof bytes) {
        memcpy(&bytes, text.data + length, sizeof bytes);
        bytes = (Bytes)((bytes == '"') | (bytes == '\\') | (bytes == ']'));
        guint64 halves[2];
        memcpy(halves, &bytes, sizeof halves);
        if (halves[0] | halves[1])
            return length + (halves[0]
                                 ? (size_t)__builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8
                                 : 8 + (size_t)__builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8);
    }
    return length;
}

/* Takes the closing quote too. */
static inline bool take_value(QlSpan *rest, QlSpan *value)
{
    size_t length = skip_plain(*rest);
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

static inline bool take_element(QlSpan *rest, QlData *data)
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
