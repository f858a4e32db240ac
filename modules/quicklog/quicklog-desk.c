#include "quicklog-desk.h"

#include "quicklog-message.h"
#include "quicklog-sdata.h"

static void free_desks(gpointer first)
{
    for (QlDesk *desk = first, *next; desk; desk = next) {
        next = desk->next_free;
        ql_outbox_free(desk->outbox);
        g_string_free(desk->data, TRUE);
        g_free(desk->element);
        g_free(desk->seal_name);
        g_free(desk);
    }
}

static GPrivate free_list = G_PRIVATE_INIT(free_desks);

QlDesk *ql_desk_take(void)
{
    QlDesk *desk = g_private_get(&free_list);

    if (desk) {
        g_private_set(&free_list, desk->next_free);
        return desk;
    }
    desk = g_new0(QlDesk, 1);
    desk->outbox = ql_outbox_new();
    desk->data = g_string_new(NULL);
    return desk;
}

void ql_desk_return(QlDesk *desk)
{
    desk->next_free = g_private_get(&free_list);
    g_private_set(&free_list, desk);
}

static NVHandle handle_of(const char *element, const char *parameter)
{
    g_autofree char *name = g_strconcat(".SDATA.", element, ".", parameter, NULL);
    return log_msg_get_value_handle(name);
}

static NVHandle seal_handle(QlDesk *desk, const QlOutgoing *outgoing)
{
    if (!desk->seal || !g_str_equal(desk->element, outgoing->element) ||
        !g_str_equal(desk->seal_name, outgoing->seal_name)) {
        g_free(desk->element);
        g_free(desk->seal_name);
        desk->element = g_strdup(outgoing->element);
        desk->seal_name = g_strdup(outgoing->seal_name);
        desk->seal = handle_of(desk->element, desk->seal_name);
    }
    return desk->seal;
}

void ql_desk_apply(QlDesk *desk, const QlOutgoing *outgoing, LogMessage *msg)
{
    ql_message_set(msg, &outgoing->message, outgoing->changed);
    if (outgoing->changed & QL_FIELD_DATA)
        ql_sdata_clear(msg);
    if (outgoing->seal)
        ql_sdata_set(msg, seal_handle(desk, outgoing), outgoing->seal, -1);
    if (outgoing->part)
        ql_sdata_set(msg, handle_of(outgoing->element, "part"), outgoing->part, -1);
}
