/* A line of a collector's file: as a verifier reads it, and as a sender would be given it. */
#include "targets.h"

#include "input.h"
#include "stream/shape.h"
#include "wire/control.h"

#define SIZE 2048

static void check_control(const QlMessage *message)
{
    QlControl control;
    if (!ql_control_parse(ql_span_of_text(message->text), &control) || control.extended)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    ql_control_write(&control, text);
    assert_same(span_of_string(text), control.text);
}

static void check_seals(const QlMessage *message, const QlData *data)
{
    QlSeals seals;
    g_autoptr(GString) entry = g_string_new(NULL);
    for (guint i = 0; ql_seals_find(data, &seals) && i < seals.count; i++) {
        char text[QL_SEAL_SIZE];
        ql_seal_write(&seals.seals[i], text);
        assert_same(ql_span_of(text), data->items[seals.items[i]].value);
        g_assert_cmpuint(ql_seal_entry(message, data, &seals, i, 0, entry).length, <=, entry->len);
    }
}

static void unescape(QlText text, GString *out)
{
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (byte == '\\' && i + 3 < text.length && text.bytes[i + 1] == 'x' &&
            ql_hex_decode(text.bytes + i + 2, 1, &byte))
            i += 3;
        else
            byte = text.bytes[i];
        g_string_append_c(out, byte);
    }
}

/* What a local sender makes of any message must fit, parse, and give the text back. */
static void check_shaping(const QlMessage *given)
{
    g_autoptr(QlOutbox) outbox = ql_outbox_new();
    ql_shape_message(&(QlShape){"web1", 4, "quicklog@32473", 14, SIZE}, given, true, outbox);
    g_autoptr(GString) whole = g_string_new(NULL);
    for (guint i = 0; i < outbox->part_count; i++) {
        QlOutgoing outgoing = *ql_outbox_get(outbox, i);
        outgoing.seal_name = "seal";
        outgoing.seal = "0123456789abcdef:4194303:250113:0123456789abcdef:web1";
        g_autoptr(GString) line = g_string_new(NULL);
        ql_outgoing_format_line(&outgoing, line);
        g_assert_cmpuint(line->len, <=, SIZE);
        g_assert_true(g_utf8_validate_len(line->str, line->len, NULL));
        g_assert_true(strchr(line->str, '\n') == line->str + line->len - 1);
        QlMessage message;
        QlData data;
        QlSeals seals;
        g_assert_true(ql_line_parse(ql_span(line->str, line->len - 1), &message, &data));
        g_assert_true(ql_seals_find(&data, &seals) && seals.count == 1);
        g_assert_false(ql_control_is_claimed(&message));
        g_assert_cmpint(message.time, ==, outgoing.message.time);
        unescape(message.text, whole);
    }
    g_assert_cmpuint(whole->len, >=, given->text.length);
    assert_same(ql_span_from(span_of_string(whole), whole->len - given->text.length),
                ql_span_of_text(given->text));
}

bool fuzz_stream(QlSpan input)
{
    QlMessage message;
    QlData data;
    QlText all = ql_text_of_span(input);
    check_shaping(&(QlMessage){38, 1, all, all, .text = all});
    check_shaping(&(QlMessage){38, 1, .data = all, .text = all});
    input.length -= ql_ends_line(input);
    if (!ql_line_parse(input, &message, &data))
        return false;
    check_control(&message);
    check_seals(&message, &data);
    check_shaping(&message);
    return true;
}
