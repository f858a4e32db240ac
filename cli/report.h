/* An audit's result, for people and for programs. */
#ifndef QL_CLI_REPORT_H
#define QL_CLI_REPORT_H

#include "quicklog.h"

#include <stdio.h>

void report_print_text(FILE *stream, const QlReport *report);
/* Only the findings and then the verdict; nothing if that is `intact`. */
void report_print_findings(FILE *stream, const QlReport *report);

/* `warning` may be NULL. */
void report_print_json(FILE *stream, const QlReport *report, const char *warning);
/* Has the members that every report has, so that one reader serves both. */
void report_print_json_error(FILE *stream, const GError *error);

#endif
