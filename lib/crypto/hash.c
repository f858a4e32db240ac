/* OpenSSL is faster, but keeps its state on the heap. So secrets go to libsodium. */
#include "crypto/hash.h"

#include "crypto/fatal.h"
#include "crypto/secret.h"

#include <openssl/evp.h>
#include <sodium.h>
#include <string.h>

/* A QlDigest is an EVP_MD_CTX under another name. */
static EVP_MD_CTX *context_of(QlDigest *digest)
{
    return (EVP_MD_CTX *)digest;
}

QlDigest *ql_digest_new(void)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    if (!context || !EVP_DigestInit_ex(context, EVP_sha256(), NULL))
        ql_crypto_abort("OpenSSL does not provide SHA-256; check its configuration");
    return (QlDigest *)context;
}

void ql_digest_add(QlDigest *digest, const void *data, size_t length)
{
    if (!EVP_DigestUpdate(context_of(digest), data, length))
        ql_crypto_abort("OpenSSL's SHA-256 failed");
}

void ql_digest_peek(QlDigest *digest, QlHash *out)
{
    QlDigest *copy = ql_digest_new();

    if (!EVP_MD_CTX_copy_ex(context_of(copy), context_of(digest)))
        ql_crypto_abort("OpenSSL's SHA-256 failed");
    ql_digest_finish(copy, out);
}

void ql_digest_finish(QlDigest *digest, QlHash *out)
{
    if (out && !EVP_DigestFinal_ex(context_of(digest), out->bytes, NULL))
        ql_crypto_abort("OpenSSL's SHA-256 failed");
    EVP_MD_CTX_free(context_of(digest));
}

void ql_sha256(const void *data, size_t length, QlHash *out)
{
    crypto_hash_sha256_state state;

    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, data, length);
    crypto_hash_sha256_final(&state, out->bytes);
    ql_secret_wipe(&state, sizeof state);
}

void ql_hmac(QlSpan key, const QlSpan *parts, size_t count, QlHash *out)
{
    crypto_auth_hmacsha256_state state;

    /* libsodium takes no NULL key, even an empty one. */
    crypto_auth_hmacsha256_init(&state, key.data ? key.data : (const uint8_t *)"", key.length);
    for (size_t i = 0; i < count; i++)
        crypto_auth_hmacsha256_update(&state, parts[i].data, parts[i].length);
    crypto_auth_hmacsha256_final(&state, out->bytes);
    ql_secret_wipe(&state, sizeof state);
}

/* RFC 5869, with a single block of output. */
void ql_hkdf(QlSpan key, const char *label, QlSpan context, uint8_t *out, size_t size)
{
    static const uint8_t first_block = 1;
    const QlSpan info[] = {{(const uint8_t *)label, strlen(label) + 1}, context, {&first_block, 1}};
    QlHash extracted;
    QlHash expanded;

    if (size > QL_HASH_SIZE)
        ql_crypto_abort("a derived key cannot be longer than one hash");
    ql_hmac((QlSpan){NULL, 0}, &key, 1, &extracted);
    ql_hmac((QlSpan){extracted.bytes, QL_HASH_SIZE}, info, sizeof info / sizeof *info, &expanded);
    memcpy(out, expanded.bytes, size);
    ql_secret_wipe(&extracted, sizeof extracted);
    ql_secret_wipe(&expanded, sizeof expanded);
}
