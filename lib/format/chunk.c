#include "format/chunk.h"

#include "crypto/hash.h"
#include "crypto/secret.h"

#include <openssl/evp.h>

/* The hashes of crypto/salted.h have those below it. */
#define KEY_CHECK_DOMAIN 3

void ql_chunks_start_with(QlChunks *chunks, const QlCipherKey *key, guint64 position)
{
    chunks->key = *key;
    ql_intermac_start(&chunks->intermac, key, position);
}

void ql_chunks_start(QlChunks *chunks, QlReadingKey *key, guint64 position)
{
    ql_state_advance(&key->state, position - 1 - key->taken);
    ql_state_derive(&key->state, QL_USE_DATA, &chunks->key.halves[0]);
    ql_state_derive(&key->state, QL_USE_CONTROL, &chunks->key.halves[1]);
    ql_state_advance(&key->state, 1);
    key->taken = position;
    ql_intermac_start(&chunks->intermac, &chunks->key, position);
}

void ql_chunks_forget(QlChunks *chunks)
{
    ql_intermac_forget(&chunks->intermac);
    ql_secret_wipe(&chunks->key, sizeof chunks->key);
}

static size_t key_check_offset(const QlChunks *chunks)
{
    return chunks->intermac.chunk_length + QL_CHUNK_OVERHEAD;
}

static size_t stored_size(const QlChunks *chunks)
{
    return key_check_offset(chunks) + (chunks->has_key_checks ? QL_KEY_CHECK_SIZE : 0);
}

/* Of the chunk that was last encrypted or decrypted. Its number keeps the chunks of one entry from
 * looking alike. */
static void make_key_check(const QlChunks *chunks, uint8_t out[static QL_KEY_CHECK_SIZE])
{
    const guint32 number = GUINT32_TO_BE(chunks->intermac.chunks);
    uint8_t input[1 + sizeof chunks->key + sizeof number] = {KEY_CHECK_DOMAIN};
    QlHash hash;
    memcpy(mempcpy(input + 1, &chunks->key, sizeof chunks->key), &number, sizeof number);
    ql_sha256(input, sizeof input, &hash);
    ql_secret_wipe(input, sizeof input);
    memcpy(out, &hash, QL_KEY_CHECK_SIZE);
}

size_t ql_chunk_line_length(const QlChunks *chunks)
{
    return (stored_size(chunks) + 2) / 3 * 4;
}

bool ql_chunk_write(QlChunks *chunks, QlSpan *rest, uint8_t chunk[static QL_CHUNK_SIZE],
                    uint8_t line[static QL_CHUNK_LINE_SIZE])
{
    bool is_last = ql_intermac_encrypt(&chunks->intermac, rest, chunk);
    if (chunks->has_key_checks)
        make_key_check(chunks, chunk + key_check_offset(chunks));
    EVP_EncodeBlock(line, chunk, (int)stored_size(chunks));
    return is_last;
}

bool ql_chunk_parse(const QlChunks *chunks, QlSpan line, uint8_t chunk[static QL_CHUNK_SIZE])
{
    return line.length == ql_chunk_line_length(chunks) &&
           EVP_DecodeBlock(chunk, line.data, (int)line.length) >= (int)stored_size(chunks);
}

static bool fits_key(const QlChunks *chunks, const uint8_t *chunk)
{
    uint8_t check[QL_KEY_CHECK_SIZE];
    make_key_check(chunks, check);
    return memcmp(check, chunk + key_check_offset(chunks), sizeof check) == 0;
}

bool ql_chunk_open(QlChunks *chunks, const uint8_t chunk[static QL_CHUNK_SIZE], uint8_t *text,
                   size_t *length, bool *is_last)
{
    size_t opened;
    bool ends;
    if (!ql_intermac_decrypt(&chunks->intermac, chunk, text, &opened, &ends) ||
        (chunks->has_key_checks && !fits_key(chunks, chunk)))
        return false;
    *length = opened;
    *is_last = ends;
    return true;
}
