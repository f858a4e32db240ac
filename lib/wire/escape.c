#include "wire/escape.h"

#include "format/entry.h"
#include "wire/scan.h"

#define ESCAPE_LENGTH 4

typedef int8_t SignedBytes __attribute__((vector_size(16)));

/* Adding 1 makes DEL negative, so that one comparison finds all that is not printable ASCII. */
static inline SignedBytes mark_plain(const uint8_t *at)
{
    QlBytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return ((SignedBytes)(bytes + 1) > ' ') & ~(bytes == '\\');
}

/* Printable ASCII with no backslash, as most messages are. */
static bool is_plain(QlSpan text)
{
    if (text.length < sizeof(QlBytes))
        return false;
    size_t last = text.length - sizeof(QlBytes);
    SignedBytes plain = mark_plain(text.data + last);
#pragma GCC unroll 4
    for (size_t at = 0; at < last; at += sizeof(QlBytes))
        plain &= mark_plain(text.data + at);
    return ql_scan_first((QlBytes)~plain) == sizeof plain;
}

/* The length of the first character, or 0 if it is not printable. */
static size_t printable_length(QlSpan text)
{
    if (text.data[0] < 0x80)
        return text.data[0] >= ' ' && text.data[0] != 0x7f;
    gunichar character =
        g_utf8_get_char_validated((const char *)text.data, (gssize)MIN(text.length, 4));
    return character >= 0xa0 && g_unichar_validate(character) ? (size_t)g_utf8_skip[text.data[0]]
                                                              : 0;
}

static inline QlBytes mark_unusual(QlBytes bytes)
{
    return (QlBytes)((bytes - ' ' > '~' - ' ') & (bytes != '\t'));
}

/* A C1 control in UTF-8 is not printable, and so is found by its second byte. */
bool ql_escape_has_control(QlSpan text)
{
    while ((text = ql_span_from(text, ql_scan(text, mark_unusual))).length > 0) {
        if (text.data[0] < 0xa0)
            return true;
        size_t length = printable_length(text);
        text = ql_span_from(text, MAX(length, 1));
    }
    return false;
}

static bool looks_escaped(QlSpan text)
{
    return text.length >= ESCAPE_LENGTH && ql_span_starts(text, "\\x") &&
           g_ascii_isxdigit(text.data[2]) && g_ascii_isxdigit(text.data[3]);
}

static bool has_fragile_end(QlSpan text)
{
    return text.length > 0 && (text.data[0] == ' ' || text.data[text.length - 1] == ' ' ||
                               ql_span_starts(text, QL_BYTE_ORDER_MARK));
}

static bool is_made_of_characters(QlSpan text, bool allows_escapes)
{
    if (is_plain(text))
        return true;
    for (size_t length; text.length > 0; text = ql_span_from(text, length))
        if (!(length = printable_length(text)) || (!allows_escapes && looks_escaped(text)))
            return false;
    return true;
}

bool ql_escape_is_printable(QlSpan text)
{
    return is_made_of_characters(text, true);
}

bool ql_escape_is_done(QlSpan text)
{
    return !has_fragile_end(text) && is_made_of_characters(text, true);
}

bool ql_escape_is_needless(QlSpan text)
{
    return !has_fragile_end(text) && !ql_span_starts(text, QL_RESERVED_PREFIX) &&
           is_made_of_characters(text, false);
}

static void put_escape(GString *out, uint8_t byte)
{
    char escape[ESCAPE_LENGTH] = {'\\', 'x'};
    ql_hex_encode(&byte, 1, escape + 2);
    g_string_append_len(out, escape, sizeof escape);
}

static bool is_fragile_start(QlSpan text)
{
    return ql_span_starts(text, " ") || ql_span_starts(text, QL_BYTE_ORDER_MARK) ||
           ql_span_starts(text, QL_RESERVED_PREFIX);
}

size_t ql_escape(QlSpan text, size_t room, GString *out)
{
    /* One more character must fit, and then the escape of a last space. */
    size_t limit = out->len + room - (size_t)2 * ESCAPE_LENGTH;
    size_t taken = 0;
    while (taken < text.length && out->len <= limit) {
        QlSpan rest = ql_span_from(text, taken);
        size_t length = looks_escaped(rest) || (taken == 0 && is_fragile_start(rest))
                            ? 0
                            : printable_length(rest);
        if (length == 0)
            put_escape(out, text.data[taken++]);
        for (; length > 0; length--)
            g_string_append_c(out, (char)text.data[taken++]);
    }
    if (taken > 0 && out->str[out->len - 1] == ' ')
        put_escape(g_string_truncate(out, out->len - 1), ' ');
    return taken;
}
