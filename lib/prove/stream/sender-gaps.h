/* Counts one installation's ledger and streams, once all has been read. */
#ifndef QL_PROVE_STREAM_SENDER_GAPS_H
#define QL_PROVE_STREAM_SENDER_GAPS_H

#include "prove/stream/rules.h"

/* Adds what the sender must account for to the totals of its host and its streams. One of the next
 * two then counts it. */
void ql_sender_add_due(const QlSender *sender);
/* Returns whether one of its streams is live. */
bool ql_sender_count(const QlStreamRules *rules, const QlSender *sender);
/* Counts all as expired but the intervals that are wrong. */
void ql_sender_count_expired(const QlSender *sender);

#endif
