#include "crypto/secret.h"
#include "crypto/signature.h"

#include <sodium.h>

void ql_ed25519_public(const QlHash *seed, QlPublicKey *out)
{
    uint8_t secret[crypto_sign_ed25519_SECRETKEYBYTES];

    crypto_sign_ed25519_seed_keypair(out->bytes, secret, seed->bytes);
    ql_secret_wipe(secret, sizeof secret);
}

void ql_ed25519_sign(const QlHash *seed, QlSpan message, uint8_t out[static QL_ED25519_SIZE])
{
    uint8_t secret[crypto_sign_ed25519_SECRETKEYBYTES];
    QlPublicKey key;

    crypto_sign_ed25519_seed_keypair(key.bytes, secret, seed->bytes);
    crypto_sign_ed25519_detached(out, NULL, message.data, message.length, secret);
    ql_secret_wipe(secret, sizeof secret);
}

bool ql_ed25519_verify(const QlPublicKey *key, QlSpan message,
                       const uint8_t signature[static QL_ED25519_SIZE])
{
    return crypto_sign_ed25519_verify_detached(signature, message.data, message.length,
                                               key->bytes) == 0;
}
