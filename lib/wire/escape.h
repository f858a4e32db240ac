/* Text in a form that no daemon alters. */
#ifndef QL_WIRE_ESCAPE_H
#define QL_WIRE_ESCAPE_H

#include "format/text.h"

#define QL_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Whether it is UTF-8 with no control character. */
bool ql_escape_is_printable(QlSpan text);
/* Whether it has one, other than a tab. A byte that is not UTF-8 is taken as Latin-1. */
bool ql_escape_has_control(QlSpan text);
/* Whether it could have come from ql_escape(), or is a control entry. */
bool ql_escape_is_done(QlSpan text);
/* Whether ql_escape() would leave it as it is. */
bool ql_escape_is_needless(QlSpan text);
/* Appends as much of the text as gives at most `room` bytes, and returns how much that was. */
size_t ql_escape(QlSpan text, size_t room, GString *out);

#endif
