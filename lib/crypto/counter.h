/* Counter function families as encodings, and the hash CtH (Dutta, Jha, Nandi, sections 3.1, 3.2.3
 * and 4.2). Counters take 8, 16, 32 or 64 bits, as in section 6.2, and are big-endian. */
#ifndef QL_CRYPTO_COUNTER_H
#define QL_CRYPTO_COUNTER_H

#include "crypto/xmac.h"

#include <quicklog/algorithms.h>

#define QL_COUNTERS (QL_COUNTER_STD_64 + 1)

typedef struct {
    QlSpan rest;
    uint64_t counter;
    size_t width; /* of the counter, in bytes */
    bool grows, is_done;
} QlEncoding;

/* The block function b(l), or 0 if the counter would repeat. Nothing below takes such a message. */
uint64_t ql_encoding_blocks(QlCounter family, uint64_t length);

QlEncoding ql_encoding_start(QlCounter family, QlSpan message);
/* Gives up to `most` further blocks, and returns how many. */
size_t ql_encoding_take(QlEncoding *encoding, QlBlock *blocks, size_t most);

/* XORs CtH of the message into `sum`. */
void ql_cth_add(const QlBlock *key, QlCounter family, QlSpan message, QlBlock *sum);

#endif
