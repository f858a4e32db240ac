#include "format/statement.h"

#include "crypto/salted.h"

static const char *const kinds[QL_STATEMENT_KINDS] = {"signed-volume", "signed-open",
                                                      "signed-record", "signed-interval"};

static void own_fields(QlFields *fields, QlStatement *statement)
{
    if (statement->kind != QL_STATEMENT_RECORD)
        ql_field_time(fields, "time", &statement->time);
    if (statement->kind == QL_STATEMENT_VOLUME) {
        ql_field_text(fields, "host", statement->host, sizeof statement->host);
        ql_field_hex(fields, "installation", &statement->id, sizeof statement->id);
        ql_field_keys(fields, "opens", &statement->opens);
    } else if (statement->kind == QL_STATEMENT_OPEN) {
        ql_field_hex(fields, "chain", &statement->id, sizeof statement->id);
        ql_field_hex(fields, "name", &statement->name, sizeof statement->name);
        ql_field_text(fields, "layout", statement->words.layout, QL_WORD_SIZE);
        ql_field_text(fields, "cipher", statement->words.cipher, QL_WORD_SIZE);
        ql_field_text(fields, "proof", statement->words.proof, QL_WORD_SIZE);
        ql_field_keys(fields, "opens", &statement->opens);
    } else if (statement->kind == QL_STATEMENT_INTERVAL) {
        ql_field_number(fields, "entries", &statement->entries, QL_CHAIN_MAX_POSITIONS);
        ql_field_number(fields, "lines", &statement->lines,
                        MIN(statement->entries, QL_INTERVAL_MAX_LINES));
        ql_field_optional_hex(fields, "commit", &statement->commit, sizeof statement->commit);
    }
}

static void statement_fields(QlFields *fields, QlStatement *statement)
{
    ql_field_kind(fields, kinds, QL_STATEMENT_KINDS, &statement->kind);
    fields->failed |= statement->kind == QL_STATEMENT_KINDS;
    ql_field_number(fields, "serial", &statement->serial, QL_NUMBER_MAX);
    own_fields(fields, statement);
    ql_field_hex(fields, "digest", &statement->digest, sizeof statement->digest);
    ql_field_keys(fields, "keys", &statement->keys);
}

static void write_fields(QlStatement statement, bool with_sig, GString *out)
{
    QlFields fields = ql_fields_writing(out);
    statement_fields(&fields, &statement);
    if (with_sig)
        ql_field_sig(&fields, &statement.sig);
}

void ql_statement_write(const QlStatement *statement, GString *out)
{
    write_fields(*statement, false, out);
}

void ql_statement_write_signed(const QlStatement *statement, GString *out)
{
    write_fields(*statement, true, out);
    g_string_append_c(out, '\n');
}

bool ql_statement_parse(QlSpan line, QlStatement *statement)
{
    *statement = (QlStatement){0};
    QlFields fields = ql_fields_parsing(line);
    statement_fields(&fields, statement);
    ql_field_sig(&fields, &statement->sig);
    return !fields.failed && fields.rest.length == 0;
}

static void start(QlStatement *statement, QlStatementKind kind, const QlProof *proof, QlSpan text)
{
    *statement =
        (QlStatement){kind, .commit = proof->commit, .keys = proof->keys, .sig = proof->sig};
    ql_salted_digest(&proof->salt, text, &statement->digest);
}

static bool announces_rightly(const QlStatement *statement, QlSignature signature, bool is_ending)
{
    return statement->keys.count ==
           (is_ending ? 0 : ql_series_targets(signature, statement->serial).count);
}

void ql_statement_name_key(const QlRecord *record, QlBlock *key)
{
    ql_state_derive(&record->proof.salt, QL_USE_DATA, key);
}

bool ql_statement_of_record(const QlRecord *record, QlStatement *statement)
{
    bool is_volume = record->kind == QL_RECORD_VOLUME;
    start(statement, QL_STATEMENT_RECORD, &record->proof, record->text);
    statement->serial = ql_record_serial(record);
    if (ql_record_opens_series(record)) {
        statement->kind = is_volume ? QL_STATEMENT_VOLUME : QL_STATEMENT_OPEN;
        statement->time = record->time;
        statement->id = is_volume ? record->installation : record->chain;
        statement->opens = record->opens;
        g_strlcpy(statement->host, record->host, sizeof statement->host);
        QlBlock key;
        ql_statement_name_key(record, &key);
        ql_salted_tag(&key, ql_span_of(record->log), &statement->name);
        statement->words = record->words;
    }
    return is_volume == (record->record == 1) &&
           ql_is_zero(&record->proof.commit, sizeof(QlBlock)) &&
           announces_rightly(statement, QL_SIGNATURE_ED25519, record->kind == QL_RECORD_HEAD);
}

bool ql_statement_of_mark(const QlMark *mark, QlStatement *statement)
{
    g_autoptr(GString) text = g_string_sized_new(QL_MARK_MAX);
    ql_mark_write(mark, text);
    start(statement, QL_STATEMENT_INTERVAL, &mark->proof, ql_span(text->str, text->len));
    statement->serial = ql_mark_serial(mark);
    statement->time = mark->time;
    statement->entries = mark->entries;
    statement->lines = mark->lines;
    /* A ring refuses a signature that is not of its own kind. */
    QlSignature signature =
        mark->proof.sig.size == QL_IBS_SIZE ? QL_SIGNATURE_GALINDO_GARCIA : QL_SIGNATURE_ED25519;
    return mark->pos == mark->since + mark->lines + 1 && mark->entries + 1 < mark->pos &&
           statement->serial <= QL_CHAIN_MAX_SERIALS &&
           announces_rightly(statement, signature, mark->kind != QL_MARK_CHECKPOINT);
}
