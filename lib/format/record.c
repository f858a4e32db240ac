#include "format/record.h"

#include "format/entry.h"

static const char *const kinds[QL_RECORD_UNKNOWN] = {"volume", "beat",  "open", "close", "lost",
                                                     "drop",   "adopt", "end",  "head"};

/* Writes `chosen`, or parses one of two values and returns which. Any other marks an extension. */
static unsigned choice_field(QlFields *fields, QlRecord *record, const char *name,
                             const char *const values[static 2], unsigned chosen,
                             char value[static QL_WORD_SIZE])
{
    g_strlcpy(value, values[chosen], QL_WORD_SIZE);
    ql_field_text(fields, name, value, QL_WORD_SIZE);
    if (fields->failed || g_str_equal(value, values[0]))
        return 0;
    record->extended |= !g_str_equal(value, values[1]);
    return 1;
}

static void fixed_field(QlFields *fields, QlRecord *record, const char *name, const char *value)
{
    char given[QL_WORD_SIZE];
    choice_field(fields, record, name, (const char *const[]){value, value}, 0, given);
}

static void log_field(QlFields *fields, QlRecord *record)
{
    ql_field_text(fields, "log", record->log, sizeof record->log);
    /* An export has the log under this name, which must not lead out of it. */
    fields->failed = fields->failed || record->log[0] != '/' || strstr(record->log, "//") ||
                     strstr(record->log, "/./") || strstr(record->log, "/../") ||
                     g_str_has_suffix(record->log, "/");
}

static void proof_field(QlFields *fields, QlRecord *record)
{
    const QlScheme *scheme = &record->scheme;
    char *word = record->words.proof;
    g_strlcpy(word, ql_signature_word(scheme->signature), QL_WORD_SIZE);
    ql_field_text(fields, "proof", word, QL_WORD_SIZE);
    if (fields->out)
        return;
    QlSignature signature = QL_SIGNATURE_NONE;
    /* A ledger lists only chains that are proven as it is. */
    record->extended |= !ql_signature_parse(word, &signature) || !signature != !scheme->signature;
    record->scheme.signature = (guint8)signature;
}

static void scheme_fields(QlFields *fields, QlRecord *record)
{
    QlScheme *scheme = &record->scheme;
    /* Until `proof` says which, this decides the suites that it may name. */
    if (!fields->out && ql_proof_is_signed(&record->proof))
        scheme->signature = QL_SIGNATURE_ED25519;
    QlSchemeName name = ql_scheme_suite(*scheme);
    ql_field_text(fields, "suite", name.text, sizeof name.text);
    record->extended |= !fields->failed && !ql_scheme_parse_suite(name.text, scheme);
    record->extended |= ql_scheme_inverts(*scheme) && record->mode != QL_MODE_TAGS;
    const char *width = ql_tag_size(*scheme) == QL_TAG_SIZE ? "64" : "128";
    fixed_field(fields, record, "tag", record->mode == QL_MODE_TAGS ? width : "0");
    char *cipher = record->words.cipher;
    g_strlcpy(cipher, ql_scheme_cipher(*scheme).text, QL_WORD_SIZE);
    ql_field_text(fields, "cipher", cipher, QL_WORD_SIZE);
    record->extended |= !fields->failed && !ql_scheme_parse_cipher(cipher, scheme);
}

static void open_fields(QlFields *fields, QlRecord *record)
{
    const char *const modes[] = {ql_mode_name(0), ql_mode_name(1)};
    const char *const layouts[] = {ql_layout_name(0), ql_layout_name(1)};
    ql_field_hex(fields, "installation", &record->installation, sizeof(QlId));
    ql_field_hex(fields, "chain", &record->chain, sizeof(QlId));
    log_field(fields, record);
    ql_field_optional_hex(fields, "prev", &record->prev, sizeof(QlId));
    ql_field_number(fields, "offset", &record->offset, QL_NUMBER_MAX);
    ql_field_optional_hex(fields, "adopted", &record->adopted, sizeof(QlHash));
    char mode[QL_WORD_SIZE];
    record->mode = choice_field(fields, record, "mode", modes, record->mode, mode);
    record->layout =
        choice_field(fields, record, "layout", layouts, record->layout, record->words.layout);
    scheme_fields(fields, record);
    proof_field(fields, record);
    ql_field_unless_zero(fields, "adopts", &record->adopts, QL_NUMBER_MAX);
}

static void beat_fields(QlFields *fields, QlRecord *record)
{
    guint64 daemon = record->daemon;
    ql_field_number(fields, "metronome", &record->metronome, QL_NUMBER_MAX);
    ql_field_unless_zero(fields, "daemon", &daemon, 1);
    record->daemon = daemon == 1;
}

static void adopt_fields(QlFields *fields, QlRecord *record)
{
    ql_field_hex(fields, "chain", &record->chain, sizeof(QlId));
    ql_field_number(fields, "number", &record->number, QL_NUMBER_MAX);
    ql_field_number(fields, "length", &record->length, QL_NUMBER_MAX);
    ql_field_fingerprint(fields, "first", &record->first);
    ql_field_hex(fields, "digest", &record->adopted, sizeof(QlHash));
}

static void own_fields(QlFields *fields, QlRecord *record)
{
    switch (record->kind) {
    case QL_RECORD_VOLUME:
        ql_field_text(fields, "host", record->host, sizeof record->host);
        ql_field_hex(fields, "installation", &record->installation, sizeof(QlId));
        ql_field_flag(fields, "recovery", &record->recovery);
        break;
    case QL_RECORD_BEAT:
        beat_fields(fields, record);
        break;
    case QL_RECORD_OPEN:
        open_fields(fields, record);
        break;
    case QL_RECORD_CLOSE:
        ql_field_enclosed(fields, &record->enclosed);
        break;
    case QL_RECORD_LOST:
        ql_field_hex(fields, "chain", &record->chain, sizeof(QlId));
        break;
    case QL_RECORD_DROP:
        log_field(fields, record);
        ql_field_number(fields, "count", &record->count, QL_NUMBER_MAX);
        break;
    case QL_RECORD_ADOPT:
        adopt_fields(fields, record);
        break;
    case QL_RECORD_HEAD:
        ql_field_hex(fields, "nonce", &record->nonce, sizeof(QlId));
        ql_field_text(fields, "challenge", record->challenge, sizeof record->challenge);
        ql_field_flag(fields, "doubt", &record->doubt);
        break;
    default:
        break;
    }
}

static void record_fields(QlFields *fields, QlRecord *record)
{
    ql_field_kind(fields, kinds, QL_RECORD_UNKNOWN, &record->kind);
    ql_field_number(fields, "volume", &record->volume, QL_NUMBER_MAX);
    /* A head may follow a full volume. */
    ql_field_number(fields, "record", &record->record, QL_VOLUME_MAX_RECORDS + 1);
    ql_field_time(fields, "time", &record->time);
    own_fields(fields, record);
}

void ql_record_write(QlRecord *record, GString *text)
{
    QlFields fields = ql_fields_writing(g_string_truncate(text, 0));
    record_fields(&fields, record);
}

void ql_record_write_signature(const QlRecord *record, GString *text)
{
    QlKeyList opens = record->opens;
    QlFields fields = ql_fields_writing(text);
    if (ql_record_opens_series(record))
        ql_field_keys(&fields, "opens", &opens);
    ql_proof_write(&record->proof, text);
}

/* Takes `opens` off the end of a signed record's text, if its kind has that. */
static bool split_opens(QlRecord *record)
{
    QlFields fields = ql_fields_parsing(record->text);
    ql_field_kind(&fields, kinds, QL_RECORD_UNKNOWN, &record->kind);
    if (fields.failed || !ql_record_opens_series(record))
        return true;
    size_t length = ql_fields_before_last(record->text, 1);
    fields = ql_fields_parsing(ql_span_from(record->text, length));
    ql_field_keys(&fields, "opens", &record->opens);
    record->text.length = length;
    return record->opens.count > 0;
}

/* A signature that this release does not know may need any number of keys. */
static bool opens_rightly(const QlRecord *record)
{
    QlSignature signature =
        record->kind == QL_RECORD_VOLUME ? QL_SIGNATURE_ED25519 : record->scheme.signature;
    return record->opens.count == 0 || signature == QL_SIGNATURE_NONE ||
           record->opens.count == ql_series_targets(signature, 0).count;
}

bool ql_record_parse(QlSpan line, QlRecord *record)
{
    memset(record, 0, offsetof(QlRecord, host));
    record->host[0] = record->challenge[0] = record->log[0] = '\0';
    if (!ql_proof_split(line, &record->text, &record->proof) ||
        (ql_proof_is_signed(&record->proof) && !split_opens(record)))
        return false;
    QlFields fields = ql_fields_parsing(record->text);
    record_fields(&fields, record);
    record->extended |= record->kind == QL_RECORD_UNKNOWN || fields.rest.length > 0;
    return !fields.failed && record->volume > 0 && record->record > 0 && opens_rightly(record);
}

bool ql_record_is_authentic(const QlRecord *record, const QlBlock *state)
{
    QlUse use = record->kind == QL_RECORD_HEAD ? QL_USE_HEAD : QL_USE_CONTROL;
    QlPlace place = {state, record->record, use};
    return ql_proof_is_authentic(&record->proof, record->text, place) &&
           ql_proof_commits_to(&record->proof, NULL, place);
}

GString *ql_record_open_entry(QlSpan text, const QlBlock *chain_seed)
{
    GString *line = g_string_new_len((const char *)text.data, (gssize)text.length);
    if (chain_seed)
        ql_proof_append(line, (QlPlace){chain_seed, 1, QL_USE_CONTROL}, NULL);
    return g_string_append_c(line, '\n');
}
