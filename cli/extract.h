#ifndef QL_CLI_EXTRACT_H
#define QL_CLI_EXTRACT_H

#include "args.h"

/* quicklog extract --check. Returns the exit code. */
int extract_check(const Args *args, GError **error);

#endif
