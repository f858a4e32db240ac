/* Checks one message, for an audit and for a collector alike. */
#ifndef QL_PROVE_STREAM_MESSAGES_H
#define QL_PROVE_STREAM_MESSAGES_H

#include "prove/stream/checks.h"

void ql_message_check(QlSenders *senders, const QlArriving *arriving, QlMessageCheck *checked);
/* The host other than its source that a message names, or NULL. */
QlHost *ql_message_impersonated(const QlSenders *senders, const QlSealCheck *source, QlText name);

#endif
