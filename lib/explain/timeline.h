/* The report's timelines, and its tree of chains. */
#ifndef QL_EXPLAIN_TIMELINE_H
#define QL_EXPLAIN_TIMELINE_H

#include <quicklog/audit.h>

/* The shortest silence that is kept on a timeline of that many seconds. */
gint64 ql_stretch_grain(gint64 length);
/* Appends to an array of QlStretch, joining what is alike or lies less than `grain` apart. */
void ql_stretch_add(GArray *stretches, QlStretch next, gint64 grain);

/* Gives the result an empty timeline and no chains. */
void ql_result_start_detail(QlLogResult *result);
/* Copies the chain and its strings. */
void ql_result_add_chain(QlLogResult *result, QlChainResult chain);

#endif
