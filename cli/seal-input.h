/* Moves standard input into a log, for as long as either lasts. */
#ifndef QL_CLI_SEAL_INPUT_H
#define QL_CLI_SEAL_INPUT_H

#include "quicklog.h"

#include <stdbool.h>

/* Returns at the end of input, SIGTERM or SIGINT. Fails unless all that it read is in the log. */
QL_CHECKED bool seal_input(const char *state_dir, const QlSettings *settings, const char *log,
                           GError **error);

#endif
