/* Seals a line as encrypted chunks.
 *
 * The reading key is never in the slot: a chain that outlives its process is only closed, which
 * takes no such key. It moves past an entry before any of that entry is stored. */
#include "crypto/secret.h"
#include "writer/chain.h"

#define MOST_TRIES 10

typedef enum { WHOLE, FAILED, CHAIN_ENDED } Result;

/* Only ciphertext stays in these. They lie in the frame that scrubs, which reaches only so deep. */
typedef struct {
    uint8_t chunk[QL_CHUNK_SIZE];
    uint8_t line[QL_CHUNK_LINE_SIZE];
} Buffers;

static Result seal_chunks(QlChain *chain, QlChunks *chunks, QlSpan rest, Buffers *out,
                          GError **error)
{
    const size_t length = ql_chunk_line_length(chunks);
    gint64 time;
    if (!ql_chain_prepare_entry(chain, length, &time, error))
        return FAILED;
    const QlId id = chain->header->chain;
    ql_chunks_start(chunks, chain->reading, chain->header->cursor.at.taken + 1);
    for (;;) {
        bool is_last = ql_chunk_write(chunks, &rest, out->chunk, out->line);
        ql_chain_add(chain, ql_span(out->line, length), time);
        if (is_last)
            return WHOLE;
        if (!ql_chain_prepare_entry(chain, length, &time, error))
            return FAILED;
        if (!ql_id_equal(&id, &chain->header->chain))
            return CHAIN_ENDED;
    }
}

/* Chunks that are left without their last make no entry, so starting again doubles nothing. */
bool ql_chain_seal_encrypted(QlChain *chain, QlSpan line, GError **error)
{
    QlChunks chunks = ql_chunks_of(chain->settings->scheme);
    Buffers buffers;
    Result result = CHAIN_ENDED;
    for (unsigned tries = 0; result == CHAIN_ENDED && tries < MOST_TRIES; tries++)
        result = seal_chunks(chain, &chunks, line, &buffers, error);
    ql_chunks_forget(&chunks);
    ql_secret_scrub();
    if (result == CHAIN_ENDED)
        return ql_fail(error, QL_ERROR_BUSY, "%s keeps being moved or emptied", chain->log);
    return result == WHOLE;
}
