/* Ed25519, and the Galindo-Garcia identity-based signature on ristretto255. Follow whatever takes a
 * seed or a private key with ql_secret_scrub(). */
#ifndef QL_CRYPTO_SIGNATURE_H
#define QL_CRYPTO_SIGNATURE_H

#include "crypto/hash.h"

#define QL_ED25519_SIZE 64
#define QL_IBS_SIZE 96

typedef struct {
    uint8_t bytes[32];
} QlPublicKey;

/* ed25519.c */

void ql_ed25519_public(const QlHash *seed, QlPublicKey *out);
void ql_ed25519_sign(const QlHash *seed, QlSpan message, uint8_t out[static QL_ED25519_SIZE]);
bool ql_ed25519_verify(const QlPublicKey *key, QlSpan message,
                       const uint8_t signature[static QL_ED25519_SIZE]);

/* ibs.c */

/* The private key of one identity: R, which is public, and y. */
typedef struct {
    QlPublicKey point;
    QlHash scalar;
} QlIbsKey;

void ql_ibs_public(const QlHash *seed, QlPublicKey *master);
void ql_ibs_extract(const QlHash *seed, const QlPublicKey *master, uint64_t identity,
                    QlIbsKey *out);
void ql_ibs_sign(const QlPublicKey *master, uint64_t identity, const QlIbsKey *key, QlSpan message,
                 uint8_t out[static QL_IBS_SIZE]);
bool ql_ibs_verify(const QlPublicKey *master, uint64_t identity, QlSpan message,
                   const uint8_t signature[static QL_IBS_SIZE]);

#endif
