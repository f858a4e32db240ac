#include "stream/outbox.h"

#include "wire/control.h"

/* What a huge message or a long ledger took is given back. */
#define PARCELS_KEPT 16

static void free_item(gpointer data)
{
    QlOutboxItem *item = data;
    g_string_free(item->text, TRUE);
    g_free(item);
}

QlOutbox *ql_outbox_new(void)
{
    QlOutbox *outbox = g_new0(QlOutbox, 1);
    outbox->controls = g_ptr_array_new_with_free_func(free_item);
    outbox->parts = g_ptr_array_new_with_free_func(free_item);
    outbox->scratch = g_string_new(NULL);
    return outbox;
}

void ql_outbox_free(QlOutbox *outbox)
{
    g_ptr_array_unref(outbox->controls);
    g_ptr_array_unref(outbox->parts);
    g_string_free(outbox->scratch, TRUE);
    g_free(outbox);
}

void ql_outbox_clear(QlOutbox *outbox)
{
    if (outbox->control_count > PARCELS_KEPT)
        g_ptr_array_set_size(outbox->controls, PARCELS_KEPT);
    if (outbox->part_count > PARCELS_KEPT)
        g_ptr_array_set_size(outbox->parts, PARCELS_KEPT);
    outbox->control_count = outbox->part_count = 0;
}

guint ql_outbox_count(const QlOutbox *outbox)
{
    return outbox->control_count + outbox->part_count;
}

const QlOutgoing *ql_outbox_get(const QlOutbox *outbox, guint index)
{
    g_return_val_if_fail(index < ql_outbox_count(outbox), NULL);
    const QlOutboxItem *item = index < outbox->control_count
                                   ? outbox->controls->pdata[index]
                                   : outbox->parts->pdata[index - outbox->control_count];
    return &item->outgoing;
}

static QlOutboxItem *next_item(GPtrArray *items, guint *count)
{
    if (*count == items->len) {
        QlOutboxItem *fresh = g_new(QlOutboxItem, 1);
        fresh->text = g_string_new(NULL);
        g_ptr_array_add(items, fresh);
    }
    QlOutboxItem *item = items->pdata[(*count)++];
    if (item->text->len > 0)
        g_string_truncate(item->text, 0);
    return item;
}

void ql_outbox_add_control(QlOutbox *outbox, QlSpan line, const char *host, gint64 time,
                           bool is_again)
{
    QlOutboxItem *item = next_item(outbox->controls, &outbox->control_count);
    g_string_append_len(item->text, (const char *)line.data, (gssize)line.length);
    item->outgoing = (QlOutgoing){
        ql_control_message(ql_span(item->text->str, line.length), host, time, is_again),
        .is_control = TRUE};
}

QlOutboxItem *ql_outbox_add_part(QlOutbox *outbox, const QlOutgoing *outgoing)
{
    QlOutboxItem *item = next_item(outbox->parts, &outbox->part_count);
    item->outgoing = *outgoing;
    return item;
}

/* Just after the id of our element, or 0 if it is not there. A value may hold that text too. */
static size_t find_element(const QlOutgoing *outgoing)
{
    QlData data;
    QlSeals seals;
    QlText own = outgoing->message.data;
    if (own.length <= 1 ||
        !memmem(own.bytes, own.length, QL_ELEMENT_PREFIX, strlen(QL_ELEMENT_PREFIX)) ||
        !ql_data_parse_field(own, &data) || !ql_seals_find(&data, &seals) || !seals.element.length)
        return 0;
    return (size_t)((const char *)seals.element.data - own.bytes) + seals.element.length;
}

static char *put_parameter(char *out, QlSpan name, QlSpan value)
{
    *out++ = ' ';
    out = mempcpy(mempcpy(out, name.data, name.length), "=\"", 2);
    return mempcpy(mempcpy(out, value.data, value.length), "\"", 1);
}

void ql_outgoing_format_data(const QlOutgoing *outgoing, GString *out)
{
    QlSpan own = ql_span_of_text(outgoing->message.data);
    if (ql_span_is(own, "-"))
        own.length = 0;
    if (!outgoing->seal) {
        own = own.length ? own : ql_span_of("-");
        g_string_append_len(out, (const char *)own.data, (gssize)own.length);
        return;
    }
    size_t at = find_element(outgoing);
    QlSpan element = ql_span_of(outgoing->element);
    QlSpan name = ql_span_of(outgoing->seal_name);
    QlSpan seal = ql_span_of(outgoing->seal);
    QlSpan part = outgoing->part ? ql_span_of(outgoing->part) : ql_span_of("");
    size_t start = out->len;
    g_string_set_size(out, start + own.length + (at ? 0 : strlen("[]") + element.length) +
                               strlen(" =\"\"") + name.length + seal.length +
                               (outgoing->part ? strlen(" part=\"\"") + part.length : 0));
    char *end = mempcpy(out->str + start, own.data, at ? at : own.length);
    if (!at)
        end = mempcpy(mempcpy(end, "[", 1), element.data, element.length);
    end = put_parameter(end, name, seal);
    if (outgoing->part)
        end = put_parameter(end, ql_span_of("part"), part);
    if (at)
        memcpy(end, own.data + at, own.length - at);
    else
        *end = ']';
}

void ql_outgoing_format_line(const QlOutgoing *outgoing, GString *out)
{
    const QlMessage *message = &outgoing->message;
    g_autofree char *time = ql_time_format(message->time / QL_MICROSECONDS);
    g_string_append_printf(out, "<%u>1 %.19s.%06uZ ", message->priority, time,
                           (guint)(message->time % QL_MICROSECONDS));
    const QlText fields[] = {message->host, message->program, message->process, message->id};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        g_string_append_c(g_string_append_len(out, fields[i].bytes, (gssize)fields[i].length), ' ');
    ql_outgoing_format_data(outgoing, out);
    QlSpan text = ql_span_of_text(message->text);
    g_string_append_len(g_string_append_c(out, ' '), (const char *)text.data, (gssize)text.length);
    g_string_append_c(out, '\n');
}
