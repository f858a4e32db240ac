/* Cuts a stream into lines, in bounded memory. */
#ifndef QL_CLI_LINES_H
#define QL_CLI_LINES_H

#include <glib.h>
#include <stdbool.h>

typedef struct Lines Lines;
/* `line` ends in LF, unless it is the stream's last or the start of one too long for an entry. */
typedef void (*LineFunc)(const char *line, gsize length, gpointer data);

/* With `wipes`, no line stays in memory once it has been passed on. */
Lines *lines_new(LineFunc func, gpointer data, bool wipes);
/* Reads once, passes on the lines that this completes, and returns what read() did. */
gssize lines_read(Lines *lines, int fd);
/* Passes on an unterminated last line. */
void lines_finish(Lines *lines);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

#endif
