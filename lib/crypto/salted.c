/* OpenSSL 3's EVP calls allocate for each hash, which would cost more than a line's hash does. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "crypto/salted.h"

#include <endian.h>
#include <openssl/sha.h>
#include <string.h>

enum { DOMAIN_TAG, DOMAIN_COMMIT, DOMAIN_DIGEST };

static void hash(uint8_t domain, const uint8_t block[static QL_BLOCK_SIZE], QlSpan rest, void *out,
                 size_t size)
{
    uint8_t start[1 + QL_BLOCK_SIZE] = {domain};
    SHA256_CTX context;
    QlHash whole;

    memcpy(start + 1, block, QL_BLOCK_SIZE);
    SHA256_Init(&context);
    SHA256_Update(&context, start, sizeof start);
    SHA256_Update(&context, rest.data, rest.length);
    SHA256_Final(whole.bytes, &context);
    memcpy(out, &whole, size);
}

void ql_salted_next_key(QlBlock *state, QlBlock *line_key)
{
    ql_state_derive(state, QL_USE_DATA, line_key);
    ql_state_derive(state, QL_USE_NEXT, state);
}

void ql_salted_tag(const QlBlock *line_key, QlSpan entry, QlBlock *tag)
{
    hash(DOMAIN_TAG, line_key->bytes, entry, tag, sizeof *tag);
}

void ql_salted_commit(QlBlock *commit, const uint8_t chain[static QL_BLOCK_SIZE], uint32_t number,
                      const uint8_t tag[static QL_BLOCK_SIZE])
{
    struct {
        uint32_t number;
        QlBlock before, tag;
    } step = {htole32(number), *commit};

    memcpy(&step.tag, tag, sizeof step.tag);
    hash(DOMAIN_COMMIT, chain, (QlSpan){(const uint8_t *)&step, sizeof step}, commit,
         sizeof *commit);
}

void ql_salted_digest(const QlBlock *salt, QlSpan text, QlHash *digest)
{
    hash(DOMAIN_DIGEST, salt->bytes, text, digest, sizeof *digest);
}
