/* What a walk proves about time, for the report's timelines and its tree of chains. */
#ifndef QL_VERIFY_TRACE_H
#define QL_VERIFY_TRACE_H

#include "verify/model.h"

/* The shortest silence that is kept on a timeline of that many seconds. */
gint64 ql_stretch_grain(gint64 length);
/* Appends to an array of QlStretch, joining what is alike or lies less than `grain` apart. */
void ql_stretch_add(GArray *stretches, QlStretch next, gint64 grain);

/* Gives the result an empty timeline and no chains. */
void ql_result_start_detail(QlLogResult *result);
/* Copies the chain and its strings. */
void ql_result_add_chain(QlLogResult *result, QlChainResult chain);

QlTrace *ql_trace_new(const QlCase *audit_case, const QlRun *run);
void ql_trace_free(QlTrace *trace);

/* `chain` is an index in the run. */
void ql_trace_entries(QlTrace *trace, guint chain, guint64 count);
/* For an interval that is proven. `since` is the last proven time before it, or 0. */
void ql_trace_interval(QlTrace *trace, guint chain, gint64 since, const QlMark *mark);

/* Gives the result its timeline and chains, from the traces of the log's runs. */
void ql_trace_publish(const QlCase *audit_case, const QlAuditedLog *log, QlLogResult *result);

#endif
