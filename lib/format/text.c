#include "format/text.h"

GQuark ql_error_quark(void)
{
    return g_quark_from_static_string("quicklog-error");
}

bool ql_fail(GError **error, QlError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(QL_ERROR, (gint)code, format, arguments));
    va_end(arguments);
    return false;
}

void ql_hex_encode(const void *data, size_t size, char *out)
{
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++) {
        out[2 * i] = digits[bytes[i] >> 4];
        out[2 * i + 1] = digits[bytes[i] & 15];
    }
}

/* Without a branch, since whether a digit is a letter cannot be predicted. */
static int digit_value(char digit)
{
    unsigned byte = (uint8_t)digit;
    int is_digit = (byte - '0' < 10) | (byte - 'a' < 6);
    return (int)((byte & 15) + 9 * (byte >> 6)) | (is_digit - 1);
}

bool ql_hex_decode(const char *digits, size_t size, void *out)
{
    uint8_t *bytes = out;
    for (size_t i = 0; i < size; i++) {
        int high = digit_value(digits[2 * i]);
        int low = high < 0 ? -1 : digit_value(digits[2 * i + 1]);
        if (low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

bool ql_is_zero(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint8_t any = 0;
    for (size_t i = 0; i < size; i++)
        any |= bytes[i];
    return any == 0;
}

QlSpan ql_span_of_bytes(GBytes *bytes)
{
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return ql_span_of("");
    return ql_span(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

QlIdText ql_id_text(const QlId *id)
{
    QlIdText result = {{0}};
    ql_hex_encode(id->bytes, sizeof id->bytes, result.text);
    return result;
}

/* Keyed, because an intruder picks the ids in a ledger and could make them all collide. */
guint ql_id_hash(gconstpointer id)
{
    static guint64 multipliers[4];
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        for (size_t i = 0; i < G_N_ELEMENTS(multipliers); i++)
            multipliers[i] = (guint64)g_random_int() << 32 | g_random_int();
        g_once_init_leave(&ready, 1);
    }
    guint32 words[4];
    memcpy(words, id, sizeof words);
    guint64 sum = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        sum += multipliers[i] * words[i];
    return (guint)(sum >> 32);
}

gboolean ql_id_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(QlId)) == 0;
}

static bool is_printable(gunichar character)
{
    if (!g_unichar_validate(character))
        return false;
    GUnicodeType type = g_unichar_type(character);
    return type != G_UNICODE_CONTROL && type != G_UNICODE_FORMAT &&
           type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

static const char *skip_printable(const char *text)
{
    for (;; text = g_utf8_next_char(text)) {
        while (*text >= ' ' && *text <= '~')
            text++;
        if ((unsigned char)*text < 0x80 || !is_printable(g_utf8_get_char_validated(text, -1)))
            return text;
    }
}

char *ql_text_printable(const char *text)
{
    const char *end = skip_printable(text);
    if (!*end)
        return g_strndup(text, (gsize)(end - text));
    GString *result = g_string_new_len(text, end - text);
    while (*end) {
        g_string_append_printf(result, "\\x%02x", (unsigned char)*end);
        text = end + 1;
        end = skip_printable(text);
        g_string_append_len(result, text, end - text);
    }
    return g_string_free(result, FALSE);
}
