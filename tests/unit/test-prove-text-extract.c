/* Checking an extract. The extracts are signed here, so they can say what no writer would. */
#include "crypto/salted.h"
#include "format/chunk.h"
#include "format/entry.h"
#include "format/extract.h"
#include "format/key.h"
#include "format/signer.h"

#include <quicklog/signatures.h>

#define LOG "/var/log/app.log"
/* It takes two chunks. */
#define MESSAGE "a message of some length"

#define CUT_SHORT "the extract is cut short"
#define BAD_RECORD "this statement of the ledger is not authentic"
#define BAD_INTERVAL "this statement of a chain is not authentic"
#define BAD_PIECE "this line does not stand for entries of its interval"
#define UNENDED "an encrypted entry lacks its last chunk"
#define UNUSED_KEY "no encrypted entry follows this key"
#define NO_KEY "no key in the extract decrypts this line"

static const QlBlock volume_seed = {{1}}, record_seed = {{2}}, chain_seed = {{3}};
static const QlBlock line_key = {{4}};
static const QlId chain_id = {{5}};

static bool lacks_ciphers;
static guint opened_chunks;
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(ql_intermac_has) __real_ql_intermac_has, __wrap_ql_intermac_has;
__typeof__(ql_chunk_open) __real_ql_chunk_open, __wrap_ql_chunk_open;

bool __wrap_ql_chunk_open(QlChunks *chunks, const uint8_t chunk[static QL_CHUNK_SIZE],
                          uint8_t *text, size_t *length, bool *is_last)
{
    g_assert_false(lacks_ciphers);
    opened_chunks++;
    return __real_ql_chunk_open(chunks, chunk, text, length, is_last);
}

bool __wrap_ql_intermac_has(QlCipher cipher)
{
    return !lacks_ciphers && __real_ql_intermac_has(cipher);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    QlKey key;
    GString *text;
    GString *pieces; /* of the interval in hand */
    QlStatement interval;
    QlChunks chunks;
    QlSpan message; /* what is left of it */
} Draft;

static void draft_free(Draft *draft)
{
    g_string_free(draft->text, TRUE);
    g_string_free(draft->pieces, TRUE);
    ql_chunks_forget(&draft->chunks);
    g_free(draft);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

static void sign(Draft *draft, const QlBlock *seed, QlStatement *statement)
{
    QlBlock state = *seed;
    ql_state_advance(&state, statement->serial);
    QlSigner signer = {QL_SIGNATURE_ED25519, statement->serial, &state};
    ql_signer_announce(signer, &statement->keys);
    ql_signer_sign(signer, statement, &statement->sig);
    ql_statement_write_signed(statement, draft->text);
}

static QlKeyList opening_of(const QlBlock *seed)
{
    QlKeyList list;
    ql_signer_announce((QlSigner){QL_SIGNATURE_ED25519, 0, seed}, &list);
    return list;
}

static void add_volume(Draft *draft, guint64 serial, const char *host)
{
    QlStatement volume = {QL_STATEMENT_VOLUME, serial, .id = draft->key.installation,
                          .opens = opening_of(&record_seed)};
    g_strlcpy(volume.host, host, sizeof volume.host);
    sign(draft, &volume_seed, &volume);
}

static void add_record(Draft *draft, guint64 serial)
{
    sign(draft, &record_seed, &(QlStatement){QL_STATEMENT_RECORD, serial});
}

static void add_opening(Draft *draft, guint64 serial, QlChainWords words)
{
    QlStatement opening = {QL_STATEMENT_OPEN, serial, .id = chain_id,
                           .opens = opening_of(&chain_seed), .words = words};
    ql_salted_tag(&line_key, ql_span_of(LOG), &opening.name);
    sign(draft, &record_seed, &opening);
    draft->interval = (QlStatement){QL_STATEMENT_INTERVAL};
}

static void add_name(GString *out)
{
    ql_piece_write(&(QlPiece){QL_PIECE_NAMED, line_key, .log = LOG}, out);
}

static const QlChainWords plain = {"detached", "none", "ed25519"};

static Draft *begin_with(QlChainWords words)
{
    g_assert_nonnull(ql_xmac_select());
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){{QL_KEY_PUBLIC, .installation = {{6}}, .host = "test"},
                     g_string_new(QL_EXTRACT_START),
                     g_string_new(NULL)};
    QlKeyList first = opening_of(&volume_seed);
    memcpy(draft->key.secret, first.keys, QL_PUBLIC_KEYS * sizeof(QlPublicKey));
    add_volume(draft, 1, "test");
    add_opening(draft, 1, words);
    add_name(draft->text);
    return draft;
}

static QlBlock commit_to(Draft *draft, const char *entry)
{
    QlBlock tag;
    ql_salted_tag(&line_key, ql_span_of(entry), &tag);
    draft->interval.lines++;
    ql_salted_commit(&draft->interval.commit, chain_id.bytes, (guint32)++draft->interval.entries,
                     tag.bytes);
    return tag;
}

static void hide(Draft *draft, guint count)
{
    QlPiece piece = {QL_PIECE_HIDDEN, .count = count};
    for (guint i = 0; i < count; i++)
        piece.tags[i] = commit_to(draft, "hidden\n");
    ql_piece_write(&piece, draft->pieces);
}

static void show(Draft *draft, const char *entry)
{
    commit_to(draft, entry);
    ql_piece_write(&(QlPiece){QL_PIECE_SHOWN, line_key}, draft->pieces);
    g_string_append(draft->pieces, entry);
}

static void end_interval(Draft *draft, guint64 serial)
{
    draft->interval.serial = serial;
    draft->interval.time = (gint64)(1000 + serial);
    sign(draft, &chain_seed, &draft->interval);
    g_string_append(draft->text, draft->pieces->str);
    g_string_truncate(draft->pieces, 0);
    draft->interval = (QlStatement){QL_STATEMENT_INTERVAL, .entries = draft->interval.entries};
}

/* Its entries are left out. */
static void add_bare_interval(Draft *draft, guint64 serial)
{
    commit_to(draft, "left out\n");
    end_interval(draft, serial);
}

/* A sound extract of one entry. */
static Draft *begin(void)
{
    Draft *draft = begin_with(plain);
    show(draft, "first\n");
    end_interval(draft, 1);
    return draft;
}

static void change_last(Draft *draft, const char *old, const char *new)
{
    const char *found = g_strrstr(draft->text->str, old);
    g_assert_nonnull(found);
    gssize at = found - draft->text->str;
    g_string_insert(g_string_erase(draft->text, at, (gssize)strlen(old)), at, new);
}

static QlExtract *check(const Draft *draft, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(draft->text->str, draft->text->len);
    return ql_extract_check(&draft->key, bytes, error);
}

/* Each entry is spelt as its number, its serial and its text. */
static void assert_shows(const Draft *draft, const char *expected)
{
    g_autoptr(QlExtract) extract = check(draft, NULL);
    g_assert_cmpstr(extract->fault, ==, NULL);
    g_assert_cmpint(extract->verdict, ==, QL_INTACT);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (guint i = 0; i < extract->entries->len; i++) {
        const QlExtractedEntry *entry = extract->entries->pdata[i];
        g_assert_cmpstr(entry->log, ==, LOG);
        g_assert_cmpstr(entry->chain, ==, ql_id_text(&chain_id).text);
        g_assert_cmpint(entry->time, ==, 1000 + (gint64)entry->serial);
        g_string_append_printf(shown, "%u %u %.*s", (guint)entry->entry, (guint)entry->serial,
                               (int)entry->length, entry->text);
    }
    g_assert_cmpstr(shown->str, ==, expected);
}

/* The fault lies that many lines before the last whole one. */
static void assert_fault(const Draft *draft, const char *fault, gint64 lines_before)
{
    g_autoptr(QlExtract) extract = check(draft, NULL);
    g_assert_nonnull(extract);
    g_assert_cmpint(extract->verdict, ==, QL_TAMPERED);
    g_assert_cmpstr(extract->fault, ==, fault);
    g_assert_cmpuint(extract->entries->len, ==, 0);
    g_assert_cmpuint(extract->fault_line + (guint64)lines_before, ==,
                     ql_lines_count(ql_span_of(draft->text->str)));
}

static void assert_error(const Draft *draft, int code, const char *start)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(check(draft, &error));
    g_assert_error(error, QL_ERROR, code);
    g_assert_true(g_str_has_prefix(error->message, start));
}

static void test_sound(void)
{
    g_autoptr(Draft) draft = begin();
    add_bare_interval(draft, 2);
    add_record(draft, 2);
    hide(draft, 3);
    show(draft, "sixth\n");
    hide(draft, 1);
    end_interval(draft, 4);
    add_opening(draft, 3, plain);
    add_volume(draft, 2, "test");
    add_opening(draft, 1, plain);
    add_name(draft->text);
    show(draft, "again\n");
    end_interval(draft, 1);
    add_bare_interval(draft, 2);
    assert_shows(draft, "1 1 first\n6 4 sixth\n1 1 again\n");
    ql_extract_free(NULL);
}

static void test_escapes(void)
{
    for (int is_inline = 0; is_inline < 2; is_inline++) {
        g_autoptr(Draft) draft =
            begin_with(is_inline ? (QlChainWords){"inline", "none", "ed25519"} : plain);
        show(draft, "plain\n");
        show(draft, QL_ESCAPE "#ql1\n");
        end_interval(draft, 1);
        assert_shows(draft, is_inline ? "1 1 plain\n2 1 #ql1\n" : "1 1 plain\n2 1 #ql!#ql1\n");
    }
}

static void test_no_entry(void)
{
    g_autoptr(Draft) draft = begin_with(plain);
    hide(draft, 1);
    end_interval(draft, 1);
    assert_fault(draft, "the extract shows no entry", 0);
}

static void assert_needs_last_byte(Draft *draft, const char *fault)
{
    g_string_truncate(draft->text, draft->text->len - 1);
    assert_fault(draft, fault, -1);
    g_string_append_c(draft->text, '\n');
}

static void test_cut_short(void)
{
    g_autoptr(Draft) draft = begin();
    assert_needs_last_byte(draft, CUT_SHORT);
    hide(draft, 1);
    end_interval(draft, 2);
    assert_needs_last_byte(draft, CUT_SHORT);
    add_opening(draft, 2, plain);
    assert_needs_last_byte(draft, CUT_SHORT);
    add_name(draft->text);
    assert_needs_last_byte(draft, "this line does not name a log");
}

static void test_junk_after_fields(void)
{
    g_autoptr(Draft) draft = begin();
    hide(draft, 1);
    end_interval(draft, 2);
    change_last(draft, "\n", " x=1\n");
    assert_fault(draft, BAD_PIECE, 0);
    change_last(draft, " x=1", "");
    add_opening(draft, 2, plain);
    change_last(draft, "\n", " x=1\n");
    assert_fault(draft, "this line is not a statement", 0);
    change_last(draft, " x=1", "");
    add_name(draft->text);
    change_last(draft, "\n", " x=1\n");
    assert_fault(draft, "this line does not name a log", 0);
}

static void test_changed_entry(void)
{
    g_autoptr(Draft) draft = begin();
    change_last(draft, "first", "furst");
    assert_fault(draft, "the entries after this line are not what was signed", 2);
}

static void test_changed_name(void)
{
    g_autoptr(Draft) draft = begin();
    change_last(draft, "app.log", "ape.log");
    assert_fault(draft, "this is not the name that was signed", 3);
}

static void test_name_among_entries(void)
{
    g_autoptr(Draft) draft = begin();
    add_name(draft->pieces);
    hide(draft, 1);
    end_interval(draft, 2);
    assert_fault(draft, BAD_PIECE, 1);
}

static void test_too_many_entries(void)
{
    g_autoptr(Draft) draft = begin();
    hide(draft, 2);
    draft->interval.entries--;
    draft->interval.lines--;
    end_interval(draft, 2);
    assert_fault(draft, BAD_PIECE, 0);
}

static void test_forged_interval(void)
{
    g_autoptr(Draft) draft = begin();
    change_last(draft, "time=1001", "time=1002");
    assert_fault(draft, BAD_INTERVAL, 2);
}

static void test_repeated_serial(void)
{
    g_autoptr(Draft) draft = begin();
    add_bare_interval(draft, 1);
    assert_fault(draft, BAD_INTERVAL, 0);
}

static void test_renumbered_entries(void)
{
    g_autoptr(Draft) draft = begin();
    draft->interval.entries = 0;
    add_bare_interval(draft, 2);
    assert_fault(draft, "this statement numbers its entries before those of an earlier one", 0);
}

static void test_interval_of_no_chain(void)
{
    for (int is_volume = 0; is_volume < 2; is_volume++) {
        g_autoptr(Draft) draft = begin();
        if (is_volume)
            add_volume(draft, 2, "test");
        else
            add_opening(draft, 2, plain);
        add_bare_interval(draft, 2);
        assert_fault(draft, BAD_INTERVAL, 0);
    }
}

static void test_unknown_chain(void)
{
    const QlChainWords unknown[] = {{"sideways", "none", "ed25519"},
                                    {"detached", "rot13", "ed25519"},
                                    {"detached", "none", "rsa"},
                                    {"detached", "none", "hmac"}};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++) {
        g_autoptr(Draft) draft = begin_with(unknown[i]);
        show(draft, "first\n");
        end_interval(draft, 1);
        assert_fault(draft, BAD_INTERVAL, 2);
    }
}

static void test_forged_record(void)
{
    g_autoptr(Draft) draft = begin();
    add_record(draft, 2);
    change_last(draft, "digest=0", "digest=1");
    assert_fault(draft, BAD_RECORD, 0);
}

static void test_repeated_record(void)
{
    g_autoptr(Draft) draft = begin();
    add_record(draft, 1);
    assert_fault(draft, BAD_RECORD, 0);
}

static void test_later_volume_of_other_host(void)
{
    g_autoptr(Draft) draft = begin();
    add_volume(draft, 2, "other");
    assert_fault(draft, BAD_RECORD, 0);
}

static void test_forged_first_volume(void)
{
    g_autoptr(Draft) draft = begin();
    change_last(draft, "signed-volume serial=1 time=0", "signed-volume serial=1 time=1");
    assert_fault(draft, BAD_RECORD, 5);
}

static void test_wrong_key(void)
{
    g_autoptr(Draft) draft = begin();
    QlKey right = draft->key;
    draft->key.installation.bytes[0]++;
    assert_error(draft, QL_ERROR_KEY, "wrong key");
    draft->key = right;
    draft->key.host[0]++;
    assert_error(draft, QL_ERROR_KEY, "wrong key");
    draft->key = right;
    draft->key.kind = QL_KEY_AUDIT;
    assert_error(draft, QL_ERROR_KEY, "extracts need a public key");
}

static void test_not_an_extract(void)
{
    g_autoptr(Draft) draft = begin();
    change_last(draft, "extract\n", "extract\r\n");
    assert_error(draft, QL_ERROR_USAGE, "this is not an extract");
}

static void test_unknown_backend(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        return;
    }
    g_setenv("QUICKLOG_BACKEND", "abacus", TRUE);
    g_autoptr(GString) text = g_string_new(QL_EXTRACT_START);
    assert_error(&(Draft){{QL_KEY_PUBLIC}, text}, QL_ERROR_USAGE, "QUICKLOG_BACKEND");
}

static const QlScheme encrypted = {
    .cipher = QL_CIPHER_AES_GCM, .signature = QL_SIGNATURE_ED25519, .chunk_length = 16};

static Draft *begin_encrypted(void)
{
    QlChainWords words = plain;
    g_strlcpy(words.cipher, ql_scheme_cipher(encrypted).text, sizeof words.cipher);
    return begin_with(words);
}

/* In the interval with that serial. */
static void begin_message(Draft *draft, guint64 serial)
{
    QlPiece piece = {QL_PIECE_MESSAGE, .message = {{{{7}}}}};
    ql_piece_write(&piece, draft->pieces);
    ql_chunks_forget(&draft->chunks);
    draft->chunks = ql_chunks_of(encrypted);
    ql_chunks_start_with(&draft->chunks, &piece.message, draft->interval.entries + 1 + serial);
    draft->message = ql_span_of(MESSAGE);
}

static void show_chunk(Draft *draft)
{
    static uint8_t chunk[QL_CHUNK_SIZE], line[QL_CHUNK_LINE_SIZE];
    ql_chunk_write(&draft->chunks, &draft->message, chunk, line);
    g_autofree char *entry = g_strconcat((const char *)line, "\n", NULL);
    show(draft, entry);
}

static void show_message(Draft *draft, guint64 serial, guint chunks)
{
    begin_message(draft, serial);
    for (guint i = 0; i < chunks; i++)
        show_chunk(draft);
}

static void test_encrypted(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    hide(draft, 1);
    show_message(draft, 1, 2);
    show_message(draft, 1, 1);
    end_interval(draft, 1);
    show_chunk(draft);
    end_interval(draft, 2);
    assert_shows(draft, "2 1 " MESSAGE "\n4 2 " MESSAGE "\n");
    lacks_ciphers = true;
    assert_error(draft, QL_ERROR_USAGE, "this machine's OpenSSL lacks");
    lacks_ciphers = false;
}

static void test_message_unended(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    show_message(draft, 1, 2);
    show_message(draft, 1, 1);
    end_interval(draft, 1);
    assert_fault(draft, UNENDED, 0);
    add_record(draft, 2);
    show_chunk(draft);
    end_interval(draft, 2);
    assert_fault(draft, UNENDED, 3);
}

static void test_message_in_message(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    show_message(draft, 1, 1);
    show_message(draft, 1, 2);
    end_interval(draft, 1);
    assert_fault(draft, UNENDED, 4);
}

static void test_key_in_plain_chain(void)
{
    g_autoptr(Draft) draft = begin();
    show_message(draft, 2, 2);
    end_interval(draft, 2);
    assert_fault(draft, UNUSED_KEY, 4);
}

static void test_key_of_hidden_entry(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    begin_message(draft, 1);
    hide(draft, 1);
    show_chunk(draft);
    show_chunk(draft);
    end_interval(draft, 1);
    assert_fault(draft, UNUSED_KEY, 5);
}

/* It would open as the message's next. */
static void test_chunk_after_last(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    show_message(draft, 1, 2);
    draft->message = ql_span_of("more");
    show_chunk(draft);
    end_interval(draft, 1);
    assert_fault(draft, NO_KEY, 0);
}

static void test_wrong_message_key(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    show_message(draft, 1, 2);
    end_interval(draft, 1);
    change_last(draft, "message key=07", "message key=08");
    assert_fault(draft, NO_KEY, 2);
}

static void test_not_a_chunk(void)
{
    g_autoptr(Draft) draft = begin_encrypted();
    begin_message(draft, 1);
    show(draft, "plain\n");
    end_interval(draft, 1);
    opened_chunks = 0;
    assert_fault(draft, NO_KEY, 0);
    g_assert_cmpuint(opened_chunks, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/extract/sound", test_sound);
    g_test_add_func("/prove/extract/escapes", test_escapes);
    g_test_add_func("/prove/extract/no-entry", test_no_entry);
    g_test_add_func("/prove/extract/cut-short", test_cut_short);
    g_test_add_func("/prove/extract/junk-after-fields", test_junk_after_fields);
    g_test_add_func("/prove/extract/changed-entry", test_changed_entry);
    g_test_add_func("/prove/extract/changed-name", test_changed_name);
    g_test_add_func("/prove/extract/name-among-entries", test_name_among_entries);
    g_test_add_func("/prove/extract/too-many-entries", test_too_many_entries);
    g_test_add_func("/prove/extract/forged-interval", test_forged_interval);
    g_test_add_func("/prove/extract/repeated-serial", test_repeated_serial);
    g_test_add_func("/prove/extract/renumbered-entries", test_renumbered_entries);
    g_test_add_func("/prove/extract/interval-of-no-chain", test_interval_of_no_chain);
    g_test_add_func("/prove/extract/unknown-chain", test_unknown_chain);
    g_test_add_func("/prove/extract/forged-record", test_forged_record);
    g_test_add_func("/prove/extract/repeated-record", test_repeated_record);
    g_test_add_func("/prove/extract/later-volume-of-other-host", test_later_volume_of_other_host);
    g_test_add_func("/prove/extract/forged-first-volume", test_forged_first_volume);
    g_test_add_func("/prove/extract/wrong-key", test_wrong_key);
    g_test_add_func("/prove/extract/not-an-extract", test_not_an_extract);
    g_test_add_func("/prove/extract/unknown-backend", test_unknown_backend);
    g_test_add_func("/prove/extract/encrypted", test_encrypted);
    g_test_add_func("/prove/extract/message-unended", test_message_unended);
    g_test_add_func("/prove/extract/message-in-message", test_message_in_message);
    g_test_add_func("/prove/extract/key-in-plain-chain", test_key_in_plain_chain);
    g_test_add_func("/prove/extract/key-of-hidden-entry", test_key_of_hidden_entry);
    g_test_add_func("/prove/extract/chunk-after-last", test_chunk_after_last);
    g_test_add_func("/prove/extract/wrong-message-key", test_wrong_message_key);
    g_test_add_func("/prove/extract/not-a-chunk", test_not_a_chunk);
    return g_test_run();
}
