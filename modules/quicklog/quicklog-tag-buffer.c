#include "quicklog-tag-buffer.h"

#include "quicklog-message.h"
#include "quicklog-sdata.h"

static void free_buffers(gpointer first)
{
    for (QlTagBuffer *buffer = first, *next; buffer; buffer = next) {
        next = buffer->next_free;
        ql_outbox_free(buffer->outbox);
        g_string_free(buffer->data, TRUE);
        g_free(buffer->element);
        g_free(buffer->seal_name);
        g_free(buffer);
    }
}

static GPrivate free_list = G_PRIVATE_INIT(free_buffers);

QlTagBuffer *ql_tag_buffer_take(void)
{
    QlTagBuffer *buffer = g_private_get(&free_list);

    if (buffer) {
        g_private_set(&free_list, buffer->next_free);
        return buffer;
    }
    buffer = g_new0(QlTagBuffer, 1);
    buffer->outbox = ql_outbox_new();
    buffer->data = g_string_new(NULL);
    return buffer;
}

void ql_tag_buffer_return(QlTagBuffer *buffer)
{
    buffer->next_free = g_private_get(&free_list);
    g_private_set(&free_list, buffer);
}

static NVHandle handle_of(const char *element, const char *parameter)
{
    g_autofree char *name = g_strconcat(".SDATA.", element, ".", parameter, NULL);
    return log_msg_get_value_handle(name);
}

static NVHandle seal_handle(QlTagBuffer *buffer, const QlOutgoing *outgoing)
{
    if (!buffer->seal || !g_str_equal(buffer->element, outgoing->element) ||
        !g_str_equal(buffer->seal_name, outgoing->seal_name)) {
        g_free(buffer->element);
        g_free(buffer->seal_name);
        buffer->element = g_strdup(outgoing->element);
        buffer->seal_name = g_strdup(outgoing->seal_name);
        buffer->seal = handle_of(buffer->element, buffer->seal_name);
    }
    return buffer->seal;
}

void ql_tag_buffer_apply(QlTagBuffer *buffer, const QlOutgoing *outgoing, LogMessage *msg)
{
    ql_message_set(msg, &outgoing->message, outgoing->changed);
    if (outgoing->changed & QL_FIELD_DATA)
        ql_sdata_clear(msg);
    if (outgoing->seal)
        ql_sdata_set(msg, seal_handle(buffer, outgoing), outgoing->seal, -1);
    if (outgoing->part)
        ql_sdata_set(msg, handle_of(outgoing->element, "part"), outgoing->part, -1);
}
