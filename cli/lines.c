#include "lines.h"

#include <string.h>
#include <unistd.h>

/* The format's longest entry, LF included. Breaking a line here gives what the library would. */
#define ENTRY_MAX ((gsize)16 << 20)
#define READ_MAX ((gsize)64 << 10)

struct Lines {
    LineFunc func;
    gpointer data;
    bool wipes;
    char *buffer; /* ENTRY_MAX bytes, of which only those ever used take memory */
    gsize held;   /* between calls, less than ENTRY_MAX and without an LF */
};

Lines *lines_new(LineFunc func, gpointer data, bool wipes)
{
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.func = func, .data = data, .wipes = wipes, .buffer = g_malloc(ENTRY_MAX)};
    return lines;
}

static void pass_lines(Lines *lines, gsize added)
{
    const char *start = lines->buffer;
    const char *end = start + lines->held + added;
    const char *from = start + lines->held;
    for (const char *lf; (lf = memchr(from, '\n', (gsize)(end - from))); start = from) {
        from = lf + 1;
        lines->func(start, (gsize)(from - start), lines->data);
    }
    if ((gsize)(end - start) == ENTRY_MAX) {
        lines->func(start, ENTRY_MAX - 1, lines->data);
        start += ENTRY_MAX - 1;
    }
    lines->held = (gsize)(end - start);
    if (start != lines->buffer)
        memmove(lines->buffer, start, lines->held);
    if (lines->wipes)
        explicit_bzero(lines->buffer + lines->held, (gsize)(start - lines->buffer));
}

gssize lines_read(Lines *lines, int fd)
{
    gssize count = read(fd, lines->buffer + lines->held, MIN(READ_MAX, ENTRY_MAX - lines->held));
    if (count > 0)
        pass_lines(lines, (gsize)count);
    return count;
}

void lines_finish(Lines *lines)
{
    if (lines->held > 0)
        lines->func(lines->buffer, lines->held, lines->data);
    if (lines->wipes)
        explicit_bzero(lines->buffer, lines->held);
    lines->held = 0;
}

void lines_free(Lines *lines)
{
    g_free(lines->buffer);
    g_free(lines);
}
