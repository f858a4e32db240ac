/* Checks an extract with the public key alone. */
#include "crypto/salted.h"
#include "format/chunk.h"
#include "format/entry.h"
#include "format/extract.h"
#include "format/key.h"
#include "format/ring.h"

#include <quicklog/signatures.h>

/* A result, with what its entries point into. */
typedef struct {
    QlExtract extract;
    GBytes *bytes;
    GStringChunk *strings; /* names and decrypted text */
} Owner;

typedef struct {
    const QlKey *key;
    QlExtract *extract;
    GStringChunk *strings;
    QlSpan rest;
    guint64 line; /* the last that was taken */

    QlLedgerRings ledger;
    guint64 record; /* the last serial of the volume's series */
    QlRing *chain;
    QlId chain_id;
    bool is_inline;
    QlExtractedEntry place; /* the last interval's */
    guint64 entries;        /* up to its end */

    QlChunks chunks;     /* with the chain's cipher, if any */
    GString *message;    /* the text so far of the one that is begun, or NULL */
    guint64 first_chunk; /* its number */

    bool is_foreign, lacks_cipher;
    QlStatement statement;
} Check;

static bool refuse(Check *check, const char *fault)
{
    check->extract->fault = fault;
    return false;
}

/* Gives the line without its LF. */
static bool take_line(Check *check, QlSpan *line)
{
    *line = ql_first_line(check->rest);
    check->rest = ql_span_from(check->rest, line->length);
    check->line++;
    if (!ql_ends_line(*line))
        return refuse(check, "the extract is cut short");
    line->length--;
    return true;
}

static void show(Check *check, guint64 number, const char *text, size_t length)
{
    QlExtractedEntry shown = check->place;
    shown.entry = number;
    shown.text = text;
    shown.length = length;
    g_ptr_array_add(check->extract->entries, g_memdup2(&shown, sizeof shown));
}

static bool check_message_ended(Check *check)
{
    return !check->message || refuse(check, "an encrypted entry lacks its last chunk");
}

static bool begin_message(Check *check, const QlPiece *piece, guint64 number)
{
    if (check->chunks.intermac.cipher == QL_CIPHER_NONE ||
        !ql_span_starts(check->rest, QL_CONTROL_PREFIX "shown "))
        return refuse(check, "no encrypted entry follows this key");
    if (!check_message_ended(check))
        return false;
    check->lacks_cipher = !ql_intermac_has(check->chunks.intermac.cipher);
    if (check->lacks_cipher)
        return false;
    ql_chunks_start_with(&check->chunks, &piece->message, number + check->place.serial);
    check->message = g_string_new(NULL);
    check->first_chunk = number;
    return true;
}

static bool take_chunk(Check *check, QlSpan line)
{
    uint8_t chunk[QL_CHUNK_SIZE];
    uint8_t text[QL_CHUNK_LENGTH_MAX + 1];
    size_t length;
    bool is_last;
    if (!check->message || !ql_chunk_parse(&check->chunks, line, chunk) ||
        !ql_chunk_open(&check->chunks, chunk, text, &length, &is_last))
        return refuse(check, "no key in the extract decrypts this line");
    g_string_append_len(check->message, (const char *)text, (gssize)length);
    if (!is_last)
        return true;
    g_autoptr(GString) whole = g_string_append_c(g_steal_pointer(&check->message), '\n');
    show(check, check->first_chunk,
         g_string_chunk_insert_len(check->strings, whole->str, (gssize)whole->len), whole->len);
    return true;
}

static bool take_shown(Check *check, QlPiece *piece, guint64 number)
{
    QlSpan entry;
    if (!take_line(check, &entry))
        return false;
    entry.length++;
    ql_salted_tag(&piece->key, entry, piece->tags);
    if (check->chunks.intermac.cipher != QL_CIPHER_NONE)
        return take_chunk(check, ql_span(entry.data, entry.length - 1));
    if (check->is_inline && ql_span_starts(entry, QL_ESCAPE))
        entry = ql_span_from(entry, QL_ESCAPE_SIZE);
    show(check, number, (const char *)entry.data, entry.length);
    return true;
}

static bool take_entries(Check *check)
{
    const QlStatement *interval = &check->statement;
    guint64 first_line = check->line;
    QlBlock commit = {0};
    for (guint64 number = interval->entries - interval->lines; number < interval->entries;) {
        QlSpan line;
        QlPiece piece;
        if (!take_line(check, &line))
            return false;
        if (!ql_piece_parse(line, &piece) || piece.kind == QL_PIECE_NAMED ||
            number + piece.count > interval->entries)
            return refuse(check, "this line does not stand for entries of its interval");
        if ((piece.kind == QL_PIECE_MESSAGE && !begin_message(check, &piece, number + 1)) ||
            (piece.kind == QL_PIECE_SHOWN && !take_shown(check, &piece, number + 1)))
            return false;
        for (size_t i = 0; i < piece.count; i++)
            ql_salted_commit(&commit, check->chain_id.bytes, (guint32)++number,
                             piece.tags[i].bytes);
    }
    if (memcmp(&commit, &interval->commit, sizeof commit) == 0)
        return true;
    check->line = first_line;
    return refuse(check, "the entries after this line are not what was signed");
}

static bool take_interval(Check *check)
{
    const QlStatement *interval = &check->statement;
    if (!check->chain || interval->serial <= check->place.serial ||
        !ql_ring_admit(check->chain, interval))
        return refuse(check, "this statement of a chain is not authentic");
    if (interval->entries - interval->lines < check->entries)
        return refuse(check, "this statement numbers its entries before those of an earlier one");
    check->entries = interval->entries;
    check->place.serial = interval->serial;
    check->place.time = interval->time;
    return check->rest.length == 0 || ql_span_starts(check->rest, QL_CONTROL_PREFIX "signed-") ||
           take_entries(check);
}

/* An opening that is only on the way to another does not name its log. */
static bool open_chain(Check *check)
{
    const QlStatement *opening = &check->statement;
    g_clear_pointer(&check->chain, ql_ring_free);
    if (!ql_span_starts(check->rest, QL_CONTROL_PREFIX "named "))
        return true;
    QlSpan line;
    QlPiece named;
    QlBlock tag;
    if (!take_line(check, &line) || !ql_piece_parse(line, &named))
        return refuse(check, "this line does not name a log");
    ql_salted_tag(&named.key, ql_span_of(named.log), &tag);
    if (memcmp(&tag, &opening->name, sizeof tag) != 0)
        return refuse(check, "this is not the name that was signed");
    GStringChunk *names = check->strings;
    const QlChainWords *words = &opening->words;
    QlSignature signature = QL_SIGNATURE_NONE;
    QlScheme scheme = {0};
    check->is_inline = g_str_equal(words->layout, ql_layout_name(QL_LAYOUT_INLINE));
    ql_signature_parse(words->proof, &signature);
    if (signature != QL_SIGNATURE_NONE &&
        (check->is_inline || g_str_equal(words->layout, ql_layout_name(QL_LAYOUT_DETACHED))) &&
        ql_scheme_parse_cipher(words->cipher, &scheme))
        check->chain = ql_ring_new(signature, &opening->opens);
    scheme.signature = (guint8)signature;
    ql_chunks_forget(&check->chunks);
    check->chunks = ql_chunks_of(scheme);
    check->chain_id = opening->id;
    check->entries = 0;
    check->place = (QlExtractedEntry){g_string_chunk_insert(names, named.log),
                                      g_string_chunk_insert(names, ql_id_text(&opening->id).text)};
    return true;
}

static bool take_record(Check *check)
{
    const QlStatement *record = &check->statement;
    bool is_volume = record->kind == QL_STATEMENT_VOLUME;
    bool is_foreign = is_volume && !(ql_id_equal(&record->id, &check->key->installation) &&
                                     g_str_equal(record->host, check->key->host));
    check->is_foreign = is_foreign && check->ledger.volume == 0;
    if (is_foreign || (!is_volume && record->serial <= check->record) ||
        !ql_ledger_rings_admit(&check->ledger, record))
        return refuse(check, "this statement of the ledger is not authentic");
    check->record = is_volume ? 0 : record->serial;
    if (is_volume)
        g_clear_pointer(&check->chain, ql_ring_free);
    return check_message_ended(check) && (record->kind != QL_STATEMENT_OPEN || open_chain(check));
}

static bool take_all(Check *check)
{
    for (QlSpan line; check->rest.length > 0;) {
        if (!take_line(check, &line))
            return false;
        if (!ql_statement_parse(line, &check->statement))
            return refuse(check, "this line is not a statement");
        if (!(check->statement.kind == QL_STATEMENT_INTERVAL ? take_interval : take_record)(check))
            return false;
    }
    return check_message_ended(check) &&
           (check->extract->entries->len > 0 || refuse(check, "the extract shows no entry"));
}

static bool check_start(const QlKey *key, QlSpan text, GError **error)
{
    return ql_backend_name(error) && ql_key_check_public(key, error) &&
           (ql_span_starts(text, QL_EXTRACT_START) ||
            ql_fail(error, QL_ERROR_USAGE,
                    "this is not an extract, or its line ends were converted; give the file that "
                    "'quicklog extract' wrote, unchanged"));
}

QlExtract *ql_extract_check(const QlKey *key, GBytes *bytes, GError **error)
{
    QlSpan text = ql_span_of_bytes(bytes);
    if (!check_start(key, text, error))
        return NULL;
    Owner *owner = g_new(Owner, 1);
    *owner = (Owner){{.verdict = QL_INCOMPLETE, .entries = g_ptr_array_new_with_free_func(g_free)},
                     g_bytes_ref(bytes),
                     g_string_chunk_new(QL_PATH_SIZE)};
    g_autoptr(QlExtract) extract = &owner->extract;
    Check check = {key,
                   extract,
                   owner->strings,
                   ql_span_from(text, strlen(QL_EXTRACT_START)),
                   1,
                   .ledger = {ql_ring_of_key(key)}};
    if (take_all(&check)) {
        extract->verdict = QL_INTACT;
    } else {
        extract->verdict = QL_TAMPERED;
        extract->fault_line = check.line;
        g_ptr_array_set_size(extract->entries, 0);
    }
    ql_ledger_rings_clear(&check.ledger);
    g_clear_pointer(&check.chain, ql_ring_free);
    ql_chunks_forget(&check.chunks);
    if (check.message)
        g_string_free(check.message, TRUE);
    if (check.lacks_cipher) {
        ql_fail(error, QL_ERROR_USAGE,
                "this machine's OpenSSL lacks the extract's cipher; check it elsewhere");
        return NULL;
    }
    if (!check.is_foreign)
        return g_steal_pointer(&extract);
    ql_fail(error, QL_ERROR_KEY,
            "wrong key: it is for host %s, installation %s, but the extract says that it is from "
            "host %s, installation %s; give the key that 'quicklog init' wrote there",
            key->host, key->installation_text.text, check.statement.host,
            ql_id_text(&check.statement.id).text);
    return NULL;
}

void ql_extract_free(QlExtract *extract)
{
    if (!extract)
        return;
    Owner *owner = (Owner *)extract;
    g_ptr_array_unref(extract->entries);
    g_bytes_unref(owner->bytes);
    g_string_chunk_free(owner->strings);
    g_free(owner);
}
