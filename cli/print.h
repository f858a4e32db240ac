/* Text for people. Every line is made printable here, since an intruder may have chosen part of it.
 */
#ifndef QL_CLI_PRINT_H
#define QL_CLI_PRINT_H

#include "quicklog.h"

#include <stdbool.h>
#include <stdio.h>

/* Adds the LF. */
void print_line(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A line in which `word` has the verdict's colour, if the stream is a terminal that wants colour.
 */
void print_judged(FILE *stream, const char *start, QlVerdict verdict, const char *word,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);
/* For a line that is printable already. */
void print_as_is(FILE *stream, const char *line);
void print_blank_line(FILE *stream);
/* On stderr, after the program's name. */
void print_problem(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Unchanged, to stdout. False once a write has failed. */
bool print_bytes(const char *bytes, gsize length);
/* Fails if anything written to stdout was lost. */
QL_CHECKED bool print_flush(GError **error);

/* Returned by value, so that a call can stand among a format's arguments. */
typedef struct {
    char text[64];
} Phrase;

/* Frees `text`. */
Phrase phrase_take(char *text);
/* "1 entry", "2 entries" */
Phrase phrase_count(guint64 count, const char *one, const char *many);
Phrase phrase_size(guint64 bytes);
/* "unknown" for QL_NO_TIME. */
Phrase phrase_time(gint64 time);

#endif
