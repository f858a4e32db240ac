#include "format/chunk.h"

#include "crypto/secret.h"

#include <openssl/evp.h>

void ql_chunks_key(QlReadingKey *key, guint64 position, QlCipherKey *out)
{
    ql_state_advance(&key->state, position - 1 - key->taken);
    ql_state_derive(&key->state, QL_USE_DATA, &out->halves[0]);
    ql_state_derive(&key->state, QL_USE_CONTROL, &out->halves[1]);
    ql_state_advance(&key->state, 1);
    key->taken = position;
}

void ql_chunks_start(QlInterMac *intermac, QlReadingKey *key, guint64 position)
{
    QlCipherKey cipher_key;
    ql_chunks_key(key, position, &cipher_key);
    ql_intermac_start(intermac, &cipher_key, position);
    ql_secret_wipe(&cipher_key, sizeof cipher_key);
}

void ql_chunk_write(const uint8_t *chunk, size_t chunk_length,
                    uint8_t line[static QL_CHUNK_LINE_SIZE])
{
    EVP_EncodeBlock(line, chunk, (int)(chunk_length + QL_CHUNK_OVERHEAD));
}

bool ql_chunk_parse(QlSpan line, size_t chunk_length, uint8_t chunk[static QL_CHUNK_SIZE])
{
    return line.length == ql_chunk_line_length(chunk_length) &&
           EVP_DecodeBlock(chunk, line.data, (int)line.length) >=
               (int)(chunk_length + QL_CHUNK_OVERHEAD);
}
