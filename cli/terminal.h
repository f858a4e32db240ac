/* What is shown only on a terminal: colour and progress. */
#ifndef QL_CLI_TERMINAL_H
#define QL_CLI_TERMINAL_H

#include "quicklog.h"

#include <stdbool.h>
#include <stdio.h>

/* The verdict's escape sequence; NULL unless the stream is a terminal on which colour is wanted. */
const char *terminal_colour(FILE *stream, QlVerdict verdict);
#define TERMINAL_PLAIN "\033[0m"

/* If stderr is a terminal, draws a bar there once the audit has run for a second. */
void terminal_follow(QlAudit *audit);
/* Erases the bar, if there is one. */
void terminal_clear(void);

#endif
