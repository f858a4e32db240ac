/* Every type of field has one spelling for each value, and one value for each spelling. */
#include "targets.h"

#include "format/fields.h"
#include "input.h"

typedef struct {
    unsigned kind;
    guint32 fingerprint;
    guint64 number;
    gint64 time, optional;
    QlId id, optional_id;
    bool flag;
    char text[23];
    QlSpan enclosed;
} Sample;

static void sample_fields(QlFields *fields, Sample *sample)
{
    static const char *const kinds[] = {"one", "other"};
    ql_field_kind(fields, kinds, G_N_ELEMENTS(kinds), &sample->kind);
    fields->failed |= sample->kind == G_N_ELEMENTS(kinds);
    ql_field_number(fields, "number", &sample->number, QL_NUMBER_MAX);
    ql_field_time(fields, "time", &sample->time);
    ql_field_flag(fields, "flag", &sample->flag);
    ql_field_optional(fields, "optional", &sample->optional);
    ql_field_hex(fields, "id", &sample->id, sizeof sample->id);
    ql_field_optional_hex(fields, "prev", &sample->optional_id, sizeof sample->optional_id);
    ql_field_fingerprint(fields, "first", &sample->fingerprint);
    ql_field_text(fields, "text", sample->text, sizeof sample->text);
    ql_field_enclosed(fields, &sample->enclosed);
}

static void check_text_survives(QlSpan input)
{
    g_autofree char *text = input_string(input);
    size_t size = strlen(text) + 1;
    g_autoptr(GString) written = g_string_new(NULL);
    QlFields fields = ql_fields_writing(written);
    ql_field_text(&fields, "text", text, size);
    for (gsize i = 1; i < written->len; i++)
        g_assert_true(g_ascii_isgraph(written->str[i]));

    g_autofree char *parsed = g_malloc(size);
    fields = ql_fields_parsing(span_of_string(written));
    ql_field_text(&fields, "text", parsed, size);
    g_assert_true(!fields.failed && fields.rest.length == 0);
    g_assert_cmpstr(parsed, ==, text);
}

bool fuzz_fields(QlSpan input)
{
    check_text_survives(input);

    Sample sample = {0};
    QlFields fields = ql_fields_parsing(input);
    sample_fields(&fields, &sample);
    if (fields.failed)
        return false;
    g_autoptr(GString) written = g_string_new(NULL);
    fields = ql_fields_writing(written);
    sample_fields(&fields, &sample);
    assert_same(span_of_string(written), input);
    return true;
}
