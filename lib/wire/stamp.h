/* The TIMESTAMP of RFC 5424. */
#ifndef QL_WIRE_STAMP_H
#define QL_WIRE_STAMP_H

#include "format/text.h"

#define QL_MICROSECONDS INT64_C(1000000)

/* Reads one at the start of `text`, in microseconds since 1970 UTC. Returns its length, or 0. */
size_t ql_stamp_parse(QlSpan text, gint64 *time);

#endif
