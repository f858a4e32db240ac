/* What each line of a collector's file means for the audit. */
#ifndef QL_PROVE_STREAM_LINES_H
#define QL_PROVE_STREAM_LINES_H

#include "prove/stream/copies.h"
#include "prove/stream/unknown-lines.h"

/* What checking lines builds up. It must not move. */
typedef struct {
    const QlStreamRules *rules;
    QlSenders *senders;
    QlCopies *copies;
    /* Of this reading. */
    QlUnmet *unmet;
    QlUnknownLines *unknown;
    bool needs_again; /* a line has turned out to need what came after it */
} QlLineChecker;

void ql_line_checker_init(QlLineChecker *checker, const QlStreamRules *rules);
void ql_line_checker_clear(QlLineChecker *checker);
/* Before each reading. Lines that no seal proves become due in `totals`. */
void ql_line_checker_rewind(QlLineChecker *checker, QlSubtotal *totals);
/* Whether the line, which has no LF, is accounted for: by a position, or among the unknown lines.
 */
QL_CHECKED bool ql_line_checker_take(QlLineChecker *checker, QlSpan text, QlWhere where);

/* No sealed message ends so, since a sender escapes a CR. The line has no LF. */
static inline bool ql_line_has_cr(QlSpan text)
{
    return text.length > 0 && text.data[text.length - 1] == '\r';
}

#endif
