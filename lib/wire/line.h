/* One line of a collector's file. */
#ifndef QL_WIRE_LINE_H
#define QL_WIRE_LINE_H

#include "wire/sdata.h"
#include "wire/stamp.h"

#define QL_PRIORITY_MAX 191
/* No sender makes a longer one. */
#define QL_LINE_MAX ((size_t)65536)

/* Reads an RFC 5424 message with no LF, into which the results then point. After a failure, `time`
 * and `host` are there if they could be read, and are otherwise QL_NO_TIME and empty. */
bool ql_line_parse(QlSpan line, QlMessage *message, QlData *data);

#endif
