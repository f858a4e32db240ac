#ifndef QL_CLI_FAIL_H
#define QL_CLI_FAIL_H

#include "quicklog.h"

#include <stdbool.h>

/* Sets a GError of the library's domain, and is false. */
#define fail(error, code, ...) (g_set_error((error), QL_ERROR, (code), __VA_ARGS__), false)

#endif
