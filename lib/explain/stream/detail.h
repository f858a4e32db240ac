/* Timelines, chains and lines for the report of an audit of streams. */
#ifndef QL_EXPLAIN_STREAM_DETAIL_H
#define QL_EXPLAIN_STREAM_DETAIL_H

#include "prove/stream/checks.h"

typedef struct QlStreamDetail QlStreamDetail;

/* For that window. */
QlStreamDetail *ql_detail_new(gint64 since, gint64 until);
void ql_detail_free(QlStreamDetail *detail);
/* Before each reading. */
void ql_detail_rewind(QlStreamDetail *detail);
/* Takes an interval that is right. */
void ql_detail_proven(QlStreamDetail *detail, const QlReceivedChain *chain,
                      const QlSettled *settled);
/* Gives the result its timeline and chains. */
void ql_detail_publish(const QlStreamDetail *detail, const QlReceivedStream *stream,
                       QlLogResult *result);

/* Lines take one more reading, between these two. The first says whether any are wanted. */
bool ql_detail_want_lines(QlStreamDetail *detail, const QlReport *report);
void ql_detail_confirm_lines(const QlStreamDetail *detail, bool is_settled);
/* These two take a line, or a piece of one, before and after it is checked. */
void ql_detail_read(QlStreamDetail *detail, QlSpan text, const char *path, guint64 number);
void ql_detail_checked(QlStreamDetail *detail, const QlSenders *senders, const QlMessage *message,
                       const QlMessageCheck *checked);

#endif
