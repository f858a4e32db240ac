/* Counts the records of one sender's ledger, and the end of each volume. */
#ifndef QL_PROVE_STREAM_LEDGER_GAPS_H
#define QL_PROVE_STREAM_LEDGER_GAPS_H

#include "prove/stream/late-start.h"
#include "prove/stream/rules.h"

void ql_ledger_gaps_count(const QlStreamRules *rules, const QlSender *sender, QlLateStart *start);

#endif
