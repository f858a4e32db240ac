#include "entries.h"

#include "print.h"

#include <string.h>
#include <unistd.h>

static gboolean copy_entries(const char *text, gsize length, G_GNUC_UNUSED gpointer data)
{
    return print_bytes(text, length);
}

static bool show_text(const char *text, gsize length)
{
    g_autofree char *copy = g_strndup(text, length);
    g_autofree char *printable = ql_text_printable(copy);
    return print_bytes(printable, strlen(printable));
}

static bool show_separator(char byte)
{
    return byte == '\0' ? print_bytes("\\x00", 4) : print_bytes(&byte, 1);
}

/* Sealed text is authentic, but anyone who can log chose it. Only LF and tab reach a terminal. */
static gboolean show_entries(const char *text, gsize length, G_GNUC_UNUSED gpointer data)
{
    gsize start = 0;
    for (gsize i = 0; i < length; i++) {
        if (text[i] != '\n' && text[i] != '\t' && text[i] != '\0')
            continue;
        if (!show_text(text + start, i - start) || !show_separator(text[i]))
            return FALSE;
        start = i + 1;
    }
    return show_text(text + start, length - start);
}

QlEntryFunc entries_printer(void)
{
    return isatty(STDOUT_FILENO) ? show_entries : copy_entries;
}
