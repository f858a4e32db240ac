/* Passes on what a walk meets to the progress, the trace and the excerpts, where there are any. */
#ifndef QL_VERIFY_OBSERVE_H
#define QL_VERIFY_OBSERVE_H

#include "verify/walker.h"

/* Each comes before the text is consumed, or the spot moved. */

void ql_observe_entries(QlWalker *walker, QlSpan text, guint64 lines);
void ql_observe_stepped(QlWalker *walker, QlSpan text);
void ql_observe_passed(QlWalker *walker, QlSpan text);
void ql_observe_interval(QlWalker *walker, const QlMark *mark);
/* Whether the next can stand for ql_observe_entries(). */
bool ql_observe_needs_no_text(const QlWalker *walker);
void ql_observe_unread(QlWalker *walker, guint64 bytes, guint64 lines);

#endif
