/* Lines that no seal proves as they stand. Those of one kind in one file are one loss, or are
 * passed over together. */
#ifndef QL_PROVE_STREAM_UNKNOWN_LINES_H
#define QL_PROVE_STREAM_UNKNOWN_LINES_H

#include "prove/stream/rules.h"
#include "prove/stream/unmet.h"

typedef struct {
    QlSeen kind;    /* one of QL_SEEN_LINES_*; for any chain, ..._OF_UNKNOWN_CHAIN */
    guint64 label;  /* of the chain that is unknown */
    QlText name;    /* of its host */
    QlHost *host;   /* that is impersonated, or whose lines were converted */
    QlHost *source; /* that impersonates */
} QlUnknownLine;

typedef struct QlUnknownLines QlUnknownLines;

/* Each line that is added becomes due in `totals`. */
QlUnknownLines *ql_unknown_lines_new(QlSubtotal *totals);
void ql_unknown_lines_free(QlUnknownLines *lines);
/* Returns true: the caller no longer has to account for the line. */
QL_CHECKED bool ql_unknown_lines_add(QlUnknownLines *lines, QlUnknownLine line, QlSpan text,
                                     QlWhere where);
/* Counts those that may be passed over or accepted, once all has been read. */
void ql_unknown_lines_count(const QlUnknownLines *lines, const QlStreamRules *rules,
                            const QlSenders *senders, const QlUnmet *unmet);

#endif
