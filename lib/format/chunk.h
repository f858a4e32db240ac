/* Encrypted entries as they are stored: a line of base64 for each InterMAC chunk. Each such line is
 * then sealed like any other, so only the reading keys tell which of them make an entry. */
#ifndef QL_FORMAT_CHUNK_H
#define QL_FORMAT_CHUNK_H

#include "crypto/intermac.h"
#include "format/scheme.h"

/* Room for any chunk, as base64 rounds it up, and for its line with a terminator. */
#define QL_CHUNK_SIZE (QL_CHUNK_LENGTH_MAX + QL_CHUNK_OVERHEAD + 2)
#define QL_CHUNK_LINE_SIZE (QL_CHUNK_SIZE / 3 * 4 + 1)

/* A chain's key in the reading tree, after `taken` positions. */
typedef struct {
    QlBlock state;
    guint64 taken;
} QlReadingKey;

/* Gives the key of the entry whose first chunk is at `position`, which must lie beyond `key`, and
 * moves `key` past it. */
void ql_chunks_key(QlReadingKey *key, guint64 position, QlCipherKey *out);
/* Begins that entry. A writer follows this with ql_secret_scrub(). */
void ql_chunks_start(QlInterMac *intermac, QlReadingKey *key, guint64 position);

/* Without its LF. */
static inline size_t ql_chunk_line_length(size_t chunk_length)
{
    return (chunk_length + QL_CHUNK_OVERHEAD + 2) / 3 * 4;
}

void ql_chunk_write(const uint8_t *chunk, size_t chunk_length,
                    uint8_t line[static QL_CHUNK_LINE_SIZE]);
/* `line` has neither suffix nor LF. */
bool ql_chunk_parse(QlSpan line, size_t chunk_length, uint8_t chunk[static QL_CHUNK_SIZE]);

#endif
