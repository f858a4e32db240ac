#include "markup.h"

#include <string.h>

static void add_text(GString *out, const char *text)
{
    g_autofree char *printable = ql_text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

void markup(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%')
            g_string_append_c(out, *at);
        else if (*at == 's')
            add_text(out, va_arg(arguments, const char *));
        else if (*at == 'u')
            g_string_append_printf(out, "%u", va_arg(arguments, unsigned));
        else
            g_error("no such conversion: %s", format);
    }
    va_end(arguments);
}

/* The length of the character at the start, or 0 if it cannot be shown. */
static gsize printable_length(const char *text, gsize length)
{
    if (!(text[0] & 0x80))
        return g_ascii_isprint(text[0]) || text[0] == '\t';
    g_autofree char *character =
        g_strndup(text, MIN(length, (gsize)(g_utf8_next_char(text) - text)));
    g_autofree char *printable = ql_text_printable(character);
    return g_str_equal(character, printable) ? strlen(character) : 0;
}

void markup_bytes(GString *out, const GString *bytes)
{
    for (gsize start = 0, at = 0; at < bytes->len; start = at) {
        for (gsize step;
             at < bytes->len && (step = printable_length(bytes->str + at, bytes->len - at));)
            at += step;
        g_autofree char *escaped = g_markup_escape_text(bytes->str + start, (gssize)(at - start));
        g_string_append(out, escaped);
        if (at == bytes->len)
            return;
        markup(out, "<span class=byte>");
        for (; at < bytes->len && !printable_length(bytes->str + at, bytes->len - at); at++)
            g_string_append_printf(out, "\\x%02x", (guchar)bytes->str[at]);
        markup(out, "</span>");
    }
}

void markup_fact(GString *out, const char *name, const char *value)
{
    if (value)
        markup(out, "<dt>%s</dt><dd><bdi>%s</bdi></dd>\n", name, value);
}

void markup_verdict(GString *out, QlVerdict verdict)
{
    markup(out, "<span class='badge %s'>%s</span>", ql_verdict_name(verdict),
           spell_verdict(verdict).text);
}

Phrase spell_number(guint64 number)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%" G_GUINT64_FORMAT, number);
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    return phrase_take(g_strdup(digits->str));
}

Phrase spell_count(guint64 count, const char *one, const char *many)
{
    return phrase_take(g_strconcat(spell_number(count).text, " ", count == 1 ? one : many, NULL));
}

Phrase spell_date(gint64 time, const char *format)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(MAX(time, 0));
    return phrase_take(moment ? g_date_time_format(moment, format) : g_strdup(""));
}

Phrase spell_time(gint64 time)
{
    return spell_date(time, "%Y-%m-%d %H:%M:%S UTC");
}

Phrase spell_verdict(QlVerdict verdict)
{
    Phrase phrase = phrase_take(g_strdup(ql_verdict_name(verdict)));
    phrase.text[0] = g_ascii_toupper(phrase.text[0]);
    return phrase;
}
