#include "audit/decipher.h"

#include "crypto/secret.h"
#include "format/chunk.h"
#include "prove/interval.h"

struct QlDecipher {
    const QlListedChain *chain;
    const QlBlock *seed;
    QlExtraction *extraction;
    QlChunks chunks;
    GString *text;
    size_t whole;         /* how much of `text` is whole entries */
    QlUnusedChunks begun; /* the chunks of the rest */
    QlDeciphered outcome;
    QlReadingKey key;
    QlDecrypted message; /* the last that was begun */
    uint8_t chunk[QL_CHUNK_SIZE];
};

QlDecipher *ql_decipher_new(const QlListedChain *chain, const QlBlock *seed,
                            QlExtraction *extraction)
{
    QlDecipher *decipher = g_new(QlDecipher, 1);
    *decipher =
        (QlDecipher){chain, seed, extraction, ql_chunks_of(chain->scheme), g_string_new(NULL)};
    return decipher;
}

static void add_unused(QlUnusedChunks *to, QlUnusedChunks more)
{
    if (more.chunks > 0)
        *to = (QlUnusedChunks){to->chunks + more.chunks, to->chunks ? to->line : more.line,
                               more.last_line};
}

static void give_up_entry(QlDecipher *decipher)
{
    add_unused(&decipher->outcome.unfinished, decipher->begun);
    decipher->begun = (QlUnusedChunks){0};
    g_string_truncate(decipher->text, decipher->whole);
}

static bool decrypt(QlDecipher *decipher, bool *is_last)
{
    GString *text = decipher->text;
    size_t start = text->len;
    size_t length = 0;
    g_string_set_size(text, start + decipher->chunks.intermac.chunk_length + 1);
    bool is_read = start - decipher->whole < QL_ENTRY_MAX &&
                   ql_chunk_open(&decipher->chunks, decipher->chunk, (uint8_t *)text->str + start,
                                 &length, is_last);
    g_string_truncate(text, start + length);
    return is_read;
}

/* A chunk goes on with the entry in hand, or else begins one under the key of its own position. */
static bool read_chunk(QlDecipher *decipher, guint64 position, bool *is_last)
{
    if (decipher->begun.chunks > 0 && decrypt(decipher, is_last))
        return true;
    give_up_entry(decipher);
    if (decipher->key.taken == 0 || position <= decipher->key.taken)
        decipher->key = (QlReadingKey){*decipher->seed};
    decipher->message.first = position;
    ql_chunks_start(&decipher->chunks, &decipher->key, position);
    return decrypt(decipher, is_last);
}

/* The entry at the end of `text`, whose last chunk is at this position. */
static void offer(QlDecipher *decipher, guint64 position)
{
    QlDecrypted *message = &decipher->message;
    message->text =
        ql_span_from(ql_span(decipher->text->str, decipher->text->len), decipher->whole);
    message->key = decipher->chunks.key;
    message->last = position;
    message->chunks = decipher->begun.chunks;
    ql_extraction_offer_message(decipher->extraction, message);
}

/* Returns whether the line completes an entry. */
static bool take_line(QlDecipher *decipher, QlSpan line, guint64 position, guint64 number)
{
    bool is_last = false;
    bool is_read = ql_chunk_parse(&decipher->chunks, line, decipher->chunk) &&
                   read_chunk(decipher, position, &is_last);
    add_unused(is_read ? &decipher->begun : &decipher->outcome.unreadable,
               (QlUnusedChunks){1, number, number});
    if (!is_last)
        return false;
    g_string_append_c(decipher->text, '\n');
    if (decipher->extraction)
        offer(decipher, position);
    decipher->whole = decipher->text->len;
    decipher->begun = (QlUnusedChunks){0};
    return true;
}

QlSpan ql_decipher_lines(QlDecipher *decipher, QlSpan text, guint64 position, guint64 number)
{
    g_string_erase(decipher->text, 0, (gssize)decipher->whole);
    decipher->whole = 0;
    for (QlSpan line; text.length > 0; text = ql_span_from(text, line.length)) {
        line = ql_first_line(text);
        QlSpan chunk = ql_span(line.data, line.length - ql_line_suffix_size(decipher->chain) - 1);
        decipher->outcome.further += !take_line(decipher, chunk, position, number++);
        position += ql_line_positions(decipher->chain, line);
    }
    if (decipher->extraction)
        ql_extraction_release(decipher->extraction,
                              decipher->begun.chunks ? decipher->message.first : G_MAXUINT64);
    return ql_span(decipher->text->str, decipher->whole);
}

QlDeciphered ql_decipher_finish(QlDecipher *decipher)
{
    give_up_entry(decipher);
    QlDeciphered outcome = decipher->outcome;
    ql_chunks_forget(&decipher->chunks);
    ql_secret_wipe(&decipher->key, sizeof decipher->key);
    ql_secret_wipe(&decipher->message, sizeof decipher->message);
    g_string_free(decipher->text, TRUE);
    g_free(decipher);
    return outcome;
}
