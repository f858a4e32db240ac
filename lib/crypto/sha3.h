/* The hash of LRWHM, RHM and SHM. For public text. */
#ifndef QL_CRYPTO_SHA3_H
#define QL_CRYPTO_SHA3_H

#include "crypto/xmac.h"

/* U || X = SHA3-256(M). */
typedef struct {
    QlBlock u, x;
} QlHalves;

QlHalves ql_sha3_halves(QlSpan message);

#endif
