/* Finds the key of a record in the streams' ledger. */
#ifndef QL_PROVE_STREAM_LEDGER_KEYS_H
#define QL_PROVE_STREAM_LEDGER_KEYS_H

#include "prove/stream/checks.h"

/* Authenticates a record and takes its position. Unless it fails, gives its sender and volume, and
 * the state before it. */
QlSealStatus ql_ledger_keys_check(QlSenders *senders, const QlControl *record, QlWhere where,
                                  QlSender **sender, QlReceivedVolume **volume, QlBlock *before);

#endif
