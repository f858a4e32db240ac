/* Verified entries, on standard output. */
#ifndef QL_CLI_ENTRIES_H
#define QL_CLI_ENTRIES_H

#include "quicklog.h"

/* One that copies them or, for a terminal, one that shows control characters as \xNN. */
QlEntryFunc entries_printer(void);

#endif
