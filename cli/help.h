#ifndef QL_CLI_HELP_H
#define QL_CLI_HELP_H

#include "command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void help_print_overview(FILE *stream, const Command *const *commands);
void help_print_command(const Command *command);

#endif
