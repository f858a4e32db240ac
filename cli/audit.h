/* What verify and cat share: from their options to a report. */
#ifndef QL_CLI_AUDIT_H
#define QL_CLI_AUDIT_H

#include "args.h"

#define AUDIT_USAGE "--key FILE [--evidence DIR] [OPTION...] [PATH...]"

extern const Option audit_options[];

/* `on_entries` may be NULL. */
QlReport *audit_run(const Args *args, QlEntryFunc on_entries, GError **error);
/* What the auditor should hear about the way in which they ran it, or NULL. */
char *audit_warning(const Args *args);

/* --key, narrowed by --host and --installation. */
QlKey *audit_key(const Args *args, GError **error);

#endif
