/* The options of an audit of a collector's files. */
#ifndef QL_CLI_STREAMS_H
#define QL_CLI_STREAMS_H

#include "args.h"

/* clang-format off */
#define STREAM_OPTIONS \
    {"stream", NULL, "each PATH is a collector's file of tagged messages"}, \
    {"expect-hosts", "FILE", "with --stream: lines of HOST [INSTALLATION]", .repeats = true}
/* clang-format on */

/* Whether it has any of those options, or --until. */
bool streams_are_meant(const Args *args);
QL_CHECKED bool streams_configure(QlAudit *audit, const Args *args, GError **error);
QlReport *streams_audit(const Args *args, GError **error);

#endif
