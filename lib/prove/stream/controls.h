/* Checks a control message, and takes in what it says. */
#ifndef QL_PROVE_STREAM_CONTROLS_H
#define QL_PROVE_STREAM_CONTROLS_H

#include "prove/stream/checks.h"

QlSealCheck ql_control_check(QlSenders *senders, const QlArriving *arriving);

#endif
