/* The auditor's list of the `incomplete` findings that they have looked into. */
#ifndef QL_CLI_ACCEPT_H
#define QL_CLI_ACCEPT_H

#include "quicklog.h"

/* What the text report puts before an id. The whole line may be pasted. */
#define ACCEPT_LABEL "id for --accept:"
#define ACCEPT_ID_DIGITS 32

/* Returns the ids, or NULL with an error. */
GStrv accept_load(const char *path, GError **error);

#endif
