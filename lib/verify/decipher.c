#include "verify/decipher.h"

#include "crypto/secret.h"
#include "format/chunk.h"
#include "verify/extraction.h"
#include "verify/interval.h"
#include "verify/seeker.h"

/* Proven chunks that make no entry. */
typedef struct {
    guint64 chunks, line, last_line;
} Strays;

struct QlDecipher {
    QlChunks chunks;
    QlReadingKey key;
    QlDecrypted message; /* the last that was begun */
    GString *text;
    size_t whole; /* how much of `text` is whole entries */
    Strays begun; /* the chunks of the rest */
    Strays unfinished, unreadable;
    uint8_t chunk[QL_CHUNK_SIZE];
};

void ql_decipher_unlock(QlCase *audit_case, QlListedChain *chain, const QlRecord *record)
{
    const QlKey *key = audit_case->audit->key;
    if (chain->scheme.cipher == QL_CIPHER_NONE || !ql_key_reads(key))
        return;
    if (!ql_intermac_has(chain->scheme.cipher)) {
        ql_case_fail(audit_case,
                     g_error_new(QL_ERROR, QL_ERROR_USAGE,
                                 "this machine's OpenSSL lacks the cipher of %s; read it "
                                 "elsewhere, or verify with a key that does not read",
                                 record->log));
        return;
    }
    if (ql_key_chain(key)) {
        memcpy(&chain->reading_seed, key->secret->bytes + sizeof chain->seed,
               sizeof chain->reading_seed);
        chain->is_readable = true;
        return;
    }
    if (!audit_case->reading_seeker)
        audit_case->reading_seeker = ql_seeker_new(key, QL_TREE_READING, NULL);
    QlBlock ledger;
    chain->is_readable = ql_seeker_find(audit_case->reading_seeker, record, &ledger);
    if (chain->is_readable)
        ql_keytree_reading_seed(&ledger, record->text, &chain->reading_seed);
    ql_secret_wipe(&ledger, sizeof ledger);
}

static void add_strays(Strays *to, Strays more)
{
    if (more.chunks > 0)
        *to = (Strays){to->chunks + more.chunks, to->chunks ? to->line : more.line, more.last_line};
}

static void give_up_entry(QlDecipher *decipher)
{
    add_strays(&decipher->unfinished, decipher->begun);
    decipher->begun = (Strays){0};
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
static bool read_chunk(QlDecipher *decipher, const QlListedChain *chain, guint64 position,
                       bool *is_last)
{
    if (decipher->begun.chunks > 0 && decrypt(decipher, is_last))
        return true;
    give_up_entry(decipher);
    if (decipher->key.taken == 0 || position <= decipher->key.taken)
        decipher->key = (QlReadingKey){chain->reading_seed};
    decipher->message.first = position;
    ql_chunks_start(&decipher->chunks, &decipher->key, position);
    return decrypt(decipher, is_last);
}

/* The entry at the end of `text`, whose last chunk is at this position. */
static void offer(QlWalker *walker, guint64 position)
{
    QlDecipher *decipher = walker->decipher;
    QlDecrypted *message = &decipher->message;
    message->text =
        ql_span_from(ql_span(decipher->text->str, decipher->text->len), decipher->whole);
    message->key = decipher->chunks.key;
    message->last = position;
    message->chunks = decipher->begun.chunks;
    ql_extraction_offer_message(walker, message);
}

/* Returns whether the line completes an entry. */
static bool take_line(QlWalker *walker, QlSpan line, guint64 position, guint64 number)
{
    QlDecipher *decipher = walker->decipher;
    bool is_last = false;
    bool is_read = ql_chunk_parse(&decipher->chunks, line, decipher->chunk) &&
                   read_chunk(decipher, walker->chain, position, &is_last);
    add_strays(is_read ? &decipher->begun : &decipher->unreadable, (Strays){1, number, number});
    if (!is_last)
        return false;
    g_string_append_c(decipher->text, '\n');
    if (walker->audit_case->audit->choose_func)
        offer(walker, position);
    decipher->whole = decipher->text->len;
    decipher->begun = (Strays){0};
    return true;
}

static void note_locked(QlWalker *walker)
{
    if (walker->audit_case->audit->entry_func || walker->audit_case->audit->choose_func)
        ql_case_fail(
            walker->audit_case,
            g_error_new(QL_ERROR, QL_ERROR_KEY,
                        "%s is encrypted, and this key only verifies; give %s",
                        walker->run->log->name,
                        walker->chain->scheme.signature
                            ? "the reading key that 'quicklog init' wrote"
                            : "the audit key, or one from 'quicklog key delegate --read'"));
    else if (!walker->has_noted_locked)
        ql_walker_report(walker, (QlDraftFinding){QL_KIND_ENCRYPTED},
                         "it is encrypted and the key does not read, so each verified chunk counts "
                         "as an entry");
    walker->has_noted_locked = true;
}

QlSpan ql_decipher_lines(QlWalker *walker, QlSpan text, guint64 lines, guint64 position)
{
    const QlListedChain *chain = walker->chain;
    if (!chain->is_readable) {
        note_locked(walker);
        return ql_span(NULL, 0);
    }
    if (!walker->decipher) {
        walker->decipher = g_new0(QlDecipher, 1);
        walker->decipher->chunks = ql_chunks_of(chain->scheme);
        walker->decipher->text = g_string_new(NULL);
    }
    QlDecipher *decipher = walker->decipher;
    g_string_erase(decipher->text, 0, (gssize)decipher->whole);
    decipher->whole = 0;
    for (guint64 i = 0; i < lines; i++) {
        QlSpan line = ql_first_line(text);
        QlSpan chunk = ql_span(line.data, line.length - ql_line_suffix_size(chain) - 1);
        walker->outcome.further_chunks += !take_line(walker, chunk, position, walker->line + i);
        position += ql_line_positions(chain, line);
        text = ql_span_from(text, line.length);
    }
    ql_extraction_release(walker, decipher->begun.chunks ? decipher->message.first : G_MAXUINT64);
    return ql_span(decipher->text->str, decipher->whole);
}

static void report(QlWalker *walker, QlKind kind, const Strays *strays, const char *what)
{
    if (strays->chunks == 0)
        return;
    g_autofree char *identity = g_strdup_printf(
        "%s %" G_GUINT64_FORMAT, ql_id_text(&walker->chain->id).text, strays->chunks);
    ql_walker_report(walker,
                     (QlDraftFinding){kind, .line = strays->line, .last_line = strays->last_line,
                                      .identity = identity},
                     "%s %s", ql_counted(strays->chunks, "sealed chunk", "sealed chunks").text,
                     what);
}

/* Damage strands the other chunks of the entries that it hits, and has a finding of its own. */
void ql_decipher_finish(QlWalker *walker)
{
    ql_extraction_release(walker, G_MAXUINT64);
    g_autofree QlDecipher *decipher = g_steal_pointer(&walker->decipher);
    if (!decipher)
        return;
    give_up_entry(decipher);
    if (walker->outcome.faults == walker->faults_before) {
        report(walker, QL_KIND_UNFINISHED, &decipher->unfinished,
               "began an entry that the writer did not get to finish there");
        report(walker, QL_KIND_UNREADABLE, &decipher->unreadable, "cannot be decrypted");
    }
    ql_chunks_forget(&decipher->chunks);
    ql_secret_wipe(&decipher->key, sizeof decipher->key);
    ql_secret_wipe(&decipher->message, sizeof decipher->message);
    g_string_free(decipher->text, TRUE);
}
