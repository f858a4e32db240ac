#include "wire/control.h"

#include "format/key.h"
#include "wire/seal.h"

#define PRIORITY 46 /* syslog.info */
#define PROGRAM "quicklog"
#define AGAIN "again"

static const char *const kinds[QL_CONTROL_UNKNOWN] = {
    "stream-open", "stream-close", "stream-lost", "stream-end", "stream-checkpoint", "stream-last"};

/* Writes the word, or says whether it is the one that was parsed. */
static bool word_field(QlFields *fields, const char *name, const char *word)
{
    char value[64];
    g_strlcpy(value, word, sizeof value);
    ql_field_text(fields, name, value, sizeof value);
    return fields->failed || g_str_equal(value, word);
}

static void open_fields(QlFields *fields, QlControl *control)
{
    char mode[64];
    g_strlcpy(mode, ql_mode_name(control->mode), sizeof mode);
    ql_field_hex(fields, "chain", &control->chain, sizeof(QlId));
    ql_field_text(fields, "name", control->name, sizeof control->name);
    fields->failed = fields->failed || !ql_stream_name_is_valid(control->name);
    ql_field_optional_hex(fields, "prev", &control->prev, sizeof(QlId));
    ql_field_text(fields, "mode", mode, sizeof mode);
    control->extended |= !fields->failed && !ql_mode_parse(mode, &control->mode, NULL);
    control->extended |= !word_field(fields, "suite", "xmac");
    control->extended |= !word_field(fields, "tag", control->mode == QL_MODE_TAGS ? "64" : "0");
    ql_field_number(fields, "metronome", &control->metronome, QL_DAY_SECONDS);
    ql_field_number(fields, "unsealed", &control->unsealed, QL_NUMBER_MAX);
}

static void record_fields(QlFields *fields, QlControl *control)
{
    ql_field_hex(fields, "installation", &control->installation, sizeof(QlId));
    ql_field_number(fields, "epoch", &control->epoch, QL_TIME_MAX / QL_DAY_SECONDS);
    ql_field_number(fields, "volume", &control->volume, QL_STREAM_MAX_VOLUME);
    ql_field_number(fields, "record", &control->position, QL_STREAM_MAX_RECORDS);
    ql_field_time(fields, "time", &control->time);
    if (control->kind == QL_CONTROL_OPEN)
        open_fields(fields, control);
    else if (control->kind == QL_CONTROL_CLOSE)
        ql_field_enclosed(fields, &control->enclosed);
    else if (control->kind == QL_CONTROL_LOST)
        ql_field_hex(fields, "chain", &control->chain, sizeof(QlId));
    else if (control->kind == QL_CONTROL_END)
        ql_field_number(fields, "next", &control->next, QL_STREAM_MAX_VOLUME);
    fields->failed |= control->volume == 0 ||
                      (control->kind == QL_CONTROL_END && control->next <= control->volume);
}

static void chain_fields(QlFields *fields, QlControl *control)
{
    ql_field_hex(fields, "chain", &control->chain, sizeof(QlId));
    ql_field_number(fields, "pos", &control->position, QL_CHAIN_MAX_POSITIONS);
    ql_field_time(fields, "time", &control->time);
    ql_field_number(fields, "since", &control->since, control->position - 1);
    ql_field_time(fields, "before", &control->before);
    if (control->kind == QL_CONTROL_LAST) {
        ql_field_text(fields, "why", control->why, sizeof control->why);
    } else {
        ql_field_number(fields, "volume", &control->volume, QL_STREAM_MAX_VOLUME);
        ql_field_number(fields, "record", &control->record, QL_STREAM_MAX_RECORDS);
    }
}

static void control_fields(QlFields *fields, QlControl *control)
{
    ql_field_kind(fields, kinds, QL_CONTROL_UNKNOWN, &control->kind);
    ql_field_text(fields, "host", control->host, sizeof control->host);
    if (ql_control_is_record(control))
        record_fields(fields, control);
    else
        chain_fields(fields, control);
}

void ql_control_write(QlControl *control, GString *text)
{
    QlFields fields = ql_fields_writing(g_string_truncate(text, 0));
    control_fields(&fields, control);
}

bool ql_control_parse(QlSpan line, QlControl *control)
{
    memset(control, 0, offsetof(QlControl, host) + 1);
    if (!ql_proof_split(line, &control->text, &control->proof))
        return false;
    QlFields fields = ql_fields_parsing(control->text);
    control_fields(&fields, control);
    control->extended |= control->kind == QL_CONTROL_UNKNOWN || fields.rest.length > 0;
    return !fields.failed && control->position > 0 && ql_host_name_is_valid(control->host);
}

bool ql_control_is_authentic(const QlControl *control, const QlBlock *state)
{
    return ql_proof_is_authentic(&control->proof, control->text,
                                 (QlPlace){state, control->position, QL_USE_CONTROL});
}

bool ql_stream_name_is_valid(const char *name)
{
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-#");
    return length > 0 && length <= QL_STREAM_NAME_MAX && name[length] == '\0';
}

static QlText text_of(const char *text)
{
    return ql_text_of_span(ql_span_of(text));
}

QlMessage ql_control_message(QlSpan line, const char *host, gint64 time, bool is_again)
{
    return (QlMessage){PRIORITY,
                       time * QL_MICROSECONDS,
                       .host = text_of(host),
                       .program = text_of(PROGRAM),
                       .process = text_of("-"),
                       .id = text_of(is_again ? AGAIN : "-"),
                       .data = text_of(""),
                       .text = ql_text_of_span(line)};
}

bool ql_control_is_claimed(const QlMessage *message)
{
    return message->priority == PRIORITY &&
           ql_span_is(ql_span_of_text(message->program), PROGRAM) &&
           ql_span_starts(ql_span_of_text(message->text), QL_CONTROL_PREFIX "stream-");
}

static bool is_absent(QlText field)
{
    return field.length == 0 || ql_span_is(ql_span_of_text(field), "-");
}

bool ql_control_fits_header(const QlControl *control, const QlMessage *message, bool *is_again)
{
    *is_again = ql_span_is(ql_span_of_text(message->id), AGAIN);
    return message->time == control->time * QL_MICROSECONDS &&
           ql_host_is(message->host, control->host, strlen(control->host)) &&
           is_absent(message->process) &&
           (is_absent(message->id) || (*is_again && ql_control_is_record(control)));
}
