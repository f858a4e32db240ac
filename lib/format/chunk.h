/* Encrypted entries as they are stored: a line of base64 for each InterMAC chunk. Each such line is
 * then sealed like any other, so only the reading keys tell which of them make an entry. */
#ifndef QL_FORMAT_CHUNK_H
#define QL_FORMAT_CHUNK_H

#include "crypto/intermac.h"
#include "format/scheme.h"

/* Follows each chunk of a signed chain. An extract supplies its own keys, and whoever chose a text
 * in knowledge of its key could make either AEAD open the chunk under a second one. */
#define QL_KEY_CHECK_SIZE 16
/* Room for any chunk, as base64 rounds it up, and for its line with a terminator. */
#define QL_CHUNK_SIZE (QL_CHUNK_LENGTH_MAX + QL_CHUNK_OVERHEAD + QL_KEY_CHECK_SIZE + 2)
#define QL_CHUNK_LINE_SIZE (QL_CHUNK_SIZE / 3 * 4 + 1)

/* A chain's key in the reading tree, after `taken` positions. */
typedef struct {
    QlBlock state;
    guint64 taken;
} QlReadingKey;

/* Writes or reads a chain's chunks, an entry at a time. */
typedef struct {
    QlInterMac intermac;
    bool has_key_checks;
    QlCipherKey key; /* of the entry in hand */
} QlChunks;

static inline QlChunks ql_chunks_of(QlScheme scheme)
{
    return (QlChunks){{scheme.cipher, scheme.chunk_length}, scheme.signature != 0};
}

/* Begins the entry whose first chunk is at `position`. */
void ql_chunks_start_with(QlChunks *chunks, const QlCipherKey *key, guint64 position);
/* The same, with the chain's own key for that position, which must lie beyond `key`. Moves `key`
 * past it. */
void ql_chunks_start(QlChunks *chunks, QlReadingKey *key, guint64 position);
/* Erases the entry's key. A writer follows this with ql_secret_scrub(). */
void ql_chunks_forget(QlChunks *chunks);

/* Without its LF. */
size_t ql_chunk_line_length(const QlChunks *chunks);

/* Takes the next chunk's text off `rest`. Returns whether that was the entry's last. */
bool ql_chunk_write(QlChunks *chunks, QlSpan *rest, uint8_t chunk[static QL_CHUNK_SIZE],
                    uint8_t line[static QL_CHUNK_LINE_SIZE]);
/* `line` has neither suffix nor LF. */
bool ql_chunk_parse(const QlChunks *chunks, QlSpan line, uint8_t chunk[static QL_CHUNK_SIZE]);
/* Opens it as the entry's next, as ql_intermac_decrypt() does. */
bool ql_chunk_open(QlChunks *chunks, const uint8_t chunk[static QL_CHUNK_SIZE], uint8_t *text,
                   size_t *length, bool *is_last);

#endif
