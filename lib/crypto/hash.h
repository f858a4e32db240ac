/* SHA-256, HMAC and HKDF. */
#ifndef QL_CRYPTO_HASH_H
#define QL_CRYPTO_HASH_H

#include "crypto/xmac.h"

#define QL_HASH_SIZE 32

typedef struct {
    uint8_t bytes[QL_HASH_SIZE];
} QlHash;

/* For long, public text. */
typedef struct QlDigest QlDigest;
QlDigest *ql_digest_new(void);
void ql_digest_add(QlDigest *digest, const void *data, size_t length);
/* The hash of what was added so far. More may follow. */
void ql_digest_peek(QlDigest *digest, QlHash *out);
/* Frees the digest. `out` may be NULL. */
void ql_digest_finish(QlDigest *digest, QlHash *out);

/* These copy nothing to the heap, so they may be given secrets. */

void ql_sha256(const void *data, size_t length, QlHash *out);
/* SHA-256 and HMAC-SHA256 of the parts, joined. */
void ql_sha256_joined(const QlSpan *parts, size_t count, QlHash *out);
void ql_hmac(QlSpan key, const QlSpan *parts, size_t count, QlHash *out);
/* HKDF-SHA256 with no salt and info = label, a zero byte, context. `size` is at most QL_HASH_SIZE.
 * `out` may be the key. */
void ql_hkdf(QlSpan key, const char *label, QlSpan context, uint8_t *out, size_t size);

#endif
