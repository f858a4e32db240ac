/* Timelines, chains and lines for the report of an audit of streams. */
#ifndef QL_EXPLAIN_STREAM_DETAIL_H
#define QL_EXPLAIN_STREAM_DETAIL_H

#include "audit/stream/stream-audit.h"

QlStreamDetail *ql_detail_new(void);
void ql_detail_free(QlStreamDetail *detail);
/* Before each reading. */
void ql_detail_rewind(QlStreamDetail *detail);

/* Two of the senders's calls, whose data is the hearing. */
void ql_detail_proven(gpointer data, const QlReceivedChain *chain, const QlSettled *settled);
void ql_detail_judged(gpointer data, const QlArriving *arriving, const QlMessageCheck *checked);

/* Gives the result its timeline and chains. */
void ql_detail_publish(const QlHearing *hearing, const QlReceivedStream *stream,
                       QlLogResult *result);

/* Lines take one more reading, between these two. The first says whether any are wanted. */
bool ql_detail_want_lines(QlStreamDetail *detail, const QlReport *report);
void ql_detail_confirm_lines(const QlHearing *hearing);
/* Takes a line, or a piece of one, before it is judged. */
void ql_detail_read(const QlHearing *hearing, QlSpan text, QlWhere where);

#endif
