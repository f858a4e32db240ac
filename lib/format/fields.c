#include "format/fields.h"

static bool take_literal(QlFields *fields, const char *literal)
{
    if (fields->failed || !ql_span_starts(fields->rest, literal)) {
        fields->failed = true;
        return false;
    }
    fields->rest = ql_span_from(fields->rest, strlen(literal));
    return true;
}

static QlSpan take_word(QlFields *fields)
{
    const uint8_t *space = memchr(fields->rest.data, ' ', fields->rest.length);
    QlSpan word = fields->rest;
    if (space)
        word.length = (size_t)(space - word.data);
    fields->rest = ql_span_from(fields->rest, word.length);
    return word;
}

static void put_name(QlFields *fields, const char *name)
{
    g_string_append_c(fields->out, ' ');
    g_string_append(fields->out, name);
    g_string_append_c(fields->out, '=');
}

static bool take_name(QlFields *fields, const char *name)
{
    return take_literal(fields, " ") && take_literal(fields, name) && take_literal(fields, "=");
}

static bool is_word(QlSpan span, const char *word)
{
    return span.length == strlen(word) && ql_span_starts(span, word);
}

/* Writes or takes "name=-", and says whether it did. */
static bool field_none(QlFields *fields, const char *name, bool is_none)
{
    if (fields->out) {
        if (is_none) {
            put_name(fields, name);
            g_string_append_c(fields->out, '-');
        }
        return is_none;
    }
    QlFields ahead = *fields;
    if (!take_name(&ahead, name) || !is_word(take_word(&ahead), "-"))
        return false;
    *fields = ahead;
    return true;
}

size_t ql_fields_before_last(QlSpan text, unsigned count)
{
    for (; count > 0 && text.length > 0; count--) {
        const uint8_t *space = memrchr(text.data, ' ', text.length);
        text.length = space ? (size_t)(space - text.data) : 0;
    }
    return text.length;
}

void ql_field_kind(QlFields *fields, const char *const *names, unsigned count, unsigned *kind)
{
    if (fields->out) {
        g_string_append(fields->out, QL_CONTROL_PREFIX);
        g_string_append(fields->out, names[*kind]);
    } else if (take_literal(fields, QL_CONTROL_PREFIX)) {
        QlSpan word = take_word(fields);
        for (*kind = 0; *kind < count && !is_word(word, names[*kind]);)
            ++*kind;
    }
}

static bool parse_decimal(QlSpan word, guint64 *value)
{
    if (word.length == 0 || word.length > 18 || (word.length > 1 && word.data[0] == '0'))
        return false;
    *value = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (!g_ascii_isdigit(word.data[i]))
            return false;
        *value = *value * 10 + (guint64)(word.data[i] - '0');
    }
    return true;
}

static void put_decimal(GString *out, guint64 value)
{
    char digits[20];
    size_t at = sizeof digits;
    do {
        digits[--at] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    g_string_append_len(out, digits + at, (gssize)(sizeof digits - at));
}

void ql_field_number(QlFields *fields, const char *name, guint64 *value, guint64 max)
{
    if (fields->out) {
        put_name(fields, name);
        put_decimal(fields->out, *value);
    } else if (take_name(fields, name)) {
        fields->failed = !parse_decimal(take_word(fields), value) || *value > max;
    }
}

void ql_field_unless_zero(QlFields *fields, const char *name, guint64 *value, guint64 max)
{
    if (fields->out) {
        if (*value > 0)
            ql_field_number(fields, name, value, max);
        return;
    }
    QlFields ahead = *fields;
    ql_field_number(&ahead, name, value, max);
    if (ahead.failed || *value == 0)
        *value = 0;
    else
        *fields = ahead;
}

static void field_signed(QlFields *fields, const char *name, gint64 *value, guint64 max)
{
    guint64 number = (guint64)*value;
    ql_field_number(fields, name, &number, max);
    if (!fields->out)
        *value = (gint64)number;
}

void ql_field_time(QlFields *fields, const char *name, gint64 *value)
{
    field_signed(fields, name, value, QL_TIME_MAX);
}

void ql_field_flag(QlFields *fields, const char *name, bool *value)
{
    guint64 number = *value;
    ql_field_number(fields, name, &number, 1);
    if (!fields->out)
        *value = number == 1;
}

void ql_field_optional(QlFields *fields, const char *name, gint64 *value)
{
    if (!field_none(fields, name, *value == QL_NONE))
        field_signed(fields, name, value, QL_NUMBER_MAX);
    else if (!fields->out)
        *value = QL_NONE;
}

static void put_hex(GString *out, const void *value, size_t size)
{
    size_t at = out->len;
    g_string_set_size(out, at + 2 * size);
    ql_hex_encode(value, size, out->str + at);
}

void ql_field_hex(QlFields *fields, const char *name, void *value, size_t size)
{
    if (fields->out) {
        put_name(fields, name);
        put_hex(fields->out, value, size);
    } else if (take_name(fields, name)) {
        QlSpan word = take_word(fields);
        fields->failed =
            word.length != 2 * size || !ql_hex_decode((const char *)word.data, size, value);
    }
}

void ql_field_optional_hex(QlFields *fields, const char *name, void *value, size_t size)
{
    if (field_none(fields, name, ql_is_zero(value, size))) {
        if (!fields->out)
            memset(value, 0, size);
        return;
    }
    ql_field_hex(fields, name, value, size);
    fields->failed |= ql_is_zero(value, size);
}

size_t ql_field_items(QlFields *fields, const char *name, void *items, size_t size, size_t count,
                      size_t most)
{
    if (field_none(fields, name, count == 0))
        return 0;
    if (!fields->out) {
        QlFields ahead = *fields;
        count = take_name(&ahead, name) ? take_word(&ahead).length / (2 * size) : 0;
        fields->failed |= count == 0 || count > most;
    }
    ql_field_hex(fields, name, items, count * size);
    return fields->failed ? 0 : count;
}

void ql_field_fingerprint(QlFields *fields, const char *name, guint32 *value)
{
    guint32 big_endian = GUINT32_TO_BE(*value);
    ql_field_hex(fields, name, &big_endian, sizeof big_endian);
    if (!fields->out)
        *value = GUINT32_FROM_BE(big_endian);
}

static bool needs_escape(uint8_t byte)
{
    return byte < '!' || byte > '~' || byte == '%';
}

static bool unescape(QlSpan word, char *value, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < word.length; i++) {
        uint8_t byte = word.data[i];
        if (byte == '%') {
            if (word.length - i < 3 || !ql_hex_decode((const char *)word.data + i + 1, 1, &byte) ||
                byte == 0 || !needs_escape(byte))
                return false;
            i += 2;
        } else if (needs_escape(byte)) {
            return false;
        }
        if (length + 1 >= size)
            return false;
        value[length++] = (char)byte;
    }
    value[length] = '\0';
    return true;
}

static void put_escaped(GString *out, const char *value)
{
    for (; *value; value++)
        if (needs_escape((uint8_t)*value)) {
            g_string_append_c(out, '%');
            put_hex(out, value, 1);
        } else {
            g_string_append_c(out, *value);
        }
}

void ql_field_text(QlFields *fields, const char *name, char *value, size_t size)
{
    if (fields->out) {
        put_name(fields, name);
        put_escaped(fields->out, value);
    } else if (take_name(fields, name)) {
        fields->failed = !unescape(take_word(fields), value, size);
    }
}

void ql_field_enclosed(QlFields *fields, QlSpan *value)
{
    if (fields->out) {
        g_string_append(fields->out, " | ");
        g_string_append_len(fields->out, (const char *)value->data, (gssize)value->length);
    } else if (take_literal(fields, " | ")) {
        *value = fields->rest;
        fields->rest = ql_span_from(fields->rest, value->length);
    }
}
