#include "print.h"

#include "fail.h"
#include "terminal.h"

#include <errno.h>

/* Why stdout first failed. stdio remembers only that it did. */
static int stdout_errno;

static bool note_result(const FILE *stream, bool succeeded)
{
    if (!succeeded && stream == stdout && stdout_errno == 0)
        stdout_errno = errno ? errno : EIO;
    return succeeded;
}

G_GNUC_PRINTF(3, 0)
static void print_escaped(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *printable = ql_text_printable(text);
    note_result(stream, fprintf(stream, "%s%s\n", prefix, printable) >= 0);
}

void print_line(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, "", format, arguments);
    va_end(arguments);
}

void print_judged(FILE *stream, const char *start, QlVerdict verdict, const char *word,
                  const char *format, ...)
{
    const char *colour = terminal_colour(stream, verdict);
    g_autofree char *printable = ql_text_printable(start);
    g_autofree char *prefix =
        g_strconcat(printable, colour ? colour : "", word, colour ? TERMINAL_PLAIN : "", NULL);
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stream, prefix, format, arguments);
    va_end(arguments);
}

void print_as_is(FILE *stream, const char *line)
{
    note_result(stream, fputs(line, stream) != EOF && fputc('\n', stream) != EOF);
}

void print_blank_line(FILE *stream)
{
    print_as_is(stream, "");
}

void print_problem(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stderr, "quicklog: ", format, arguments);
    va_end(arguments);
}

bool print_bytes(const char *bytes, gsize length)
{
    note_result(stdout, fwrite(bytes, 1, length, stdout) == length);
    return stdout_errno == 0;
}

bool print_flush(GError **error)
{
    note_result(stdout, fflush(stdout) == 0);
    return stdout_errno == 0 || fail(error, QL_ERROR_IO, "cannot write to standard output: %s",
                                     g_strerror(stdout_errno));
}

Phrase phrase_take(char *text)
{
    Phrase phrase;
    g_strlcpy(phrase.text, text, sizeof phrase.text);
    g_free(text);
    return phrase;
}

Phrase phrase_count(guint64 count, const char *one, const char *many)
{
    return phrase_take(g_strdup_printf("%" G_GUINT64_FORMAT " %s", count, count == 1 ? one : many));
}

Phrase phrase_size(guint64 bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    if (bytes < 1000)
        return phrase_count(bytes, "byte", "bytes");
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 999.95 && unit + 1 < G_N_ELEMENTS(units); unit++)
        size /= 1000;
    return phrase_take(g_strdup_printf("%.1f %s", size, units[unit]));
}

Phrase phrase_time(gint64 time)
{
    return phrase_take(time == QL_NO_TIME ? g_strdup("unknown") : ql_time_format(time));
}
