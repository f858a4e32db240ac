/* OpenSSL's EVP calls, and its HMAC, keep their state on the heap, where a secret must not go.
 * libsodium's do not, but take six times as long. So secrets go to OpenSSL's older calls. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "crypto/hash.h"

#include "crypto/fatal.h"
#include "crypto/secret.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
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

static void finish(SHA256_CTX *state, const QlSpan *parts, size_t count, QlHash *out)
{
    for (size_t i = 0; i < count; i++)
        SHA256_Update(state, parts[i].data, parts[i].length);
    SHA256_Final(out->bytes, state);
    ql_secret_wipe(state, sizeof *state);
}

void ql_sha256_joined(const QlSpan *parts, size_t count, QlHash *out)
{
    SHA256_CTX state;

    SHA256_Init(&state);
    finish(&state, parts, count, out);
}

void ql_sha256(const void *data, size_t length, QlHash *out)
{
    ql_sha256_joined(&(QlSpan){data, length}, 1, out);
}

static void start_keyed(SHA256_CTX *state, QlSpan key, uint8_t pad)
{
    uint8_t block[SHA256_CBLOCK];

    memset(block, pad, sizeof block);
    for (size_t i = 0; i < key.length; i++)
        block[i] ^= key.data[i];
    SHA256_Init(state);
    SHA256_Update(state, block, sizeof block);
    ql_secret_wipe(block, sizeof block);
}

/* RFC 2104. */
void ql_hmac(QlSpan key, const QlSpan *parts, size_t count, QlHash *out)
{
    SHA256_CTX state;
    QlHash hashes[2];

    if (key.length > SHA256_CBLOCK) {
        ql_sha256(key.data, key.length, &hashes[0]);
        key = (QlSpan){hashes[0].bytes, QL_HASH_SIZE};
    }
    start_keyed(&state, key, 0x36);
    finish(&state, parts, count, &hashes[1]);
    start_keyed(&state, key, 0x5c);
    finish(&state, &(QlSpan){hashes[1].bytes, QL_HASH_SIZE}, 1, out);
    ql_secret_wipe(hashes, sizeof hashes);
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
