#include "quicklog-tagging.h"

#include "quicklog-daemon.h"
#include "quicklog-message.h"
#include "quicklog-sdata.h"
#include "quicklog-tag-buffer.h"

#define SECONDS_IN_DAY (24 * 60 * 60)

void ql_tagging_init(QlTagging *tagging, LogPipe *pipe)
{
    *tagging = (QlTagging){
        .pipe = pipe,
        .sequence_id = log_msg_get_value_handle(".SDATA.meta.sequenceId"),
    };
}

/* A destination would give a local message its sequenceId after the seal, and so break it. */
static void give_sequence_id(QlTagging *tagging, LogMessage *msg)
{
    gssize length;
    log_msg_get_value(msg, tagging->sequence_id, &length);
    if (length)
        return;

    char digits[10], *end = digits + sizeof digits, *first = end;
    guint number = (guint)g_atomic_int_add(&tagging->numbered, 1) % G_MAXINT32 + 1;
    for (; number; number /= 10)
        *--first = (char)('0' + number % 10);
    ql_sdata_set(msg, tagging->sequence_id, first, end - first);
}

/* Does now what a destination would do later. Returns whether the message was local. */
static gboolean settle(QlTagging *tagging, LogMessage *msg)
{
    gboolean is_local = (msg->flags & LF_LOCAL) != 0;
    UnixTime *stamp = &msg->timestamps[LM_TS_STAMP];

    if (is_local)
        give_sequence_id(tagging, msg);
    /* Nor may it get another if its structured data moves into the text. A destination would drop
     * a mark from internal(), and rsyslog would show a byte order mark as part of the text. */
    msg->flags &= ~(guint32)(LF_LOCAL | LF_MARK | LF_UTF8);
    /* Such a zone is written wrongly, or a collector rejects it. The moment stays the same. */
    if (ABS(stamp->ut_gmtoff) >= SECONDS_IN_DAY || stamp->ut_gmtoff % 60 != 0)
        stamp->ut_gmtoff = 0;
    return is_local;
}

static void send_control(QlTagging *tagging, const QlOutgoing *outgoing, gboolean is_kept)
{
    LogMessage *msg = log_msg_new_empty();

    ql_message_set(msg, &outgoing->message, G_MAXUINT);
    ql_message_inject(tagging->pipe, msg, is_kept);
}

/* The source gets its ack once every part has been delivered. */
static void send_part(QlTagging *tagging, QlTagBuffer *buffer, const QlOutgoing *outgoing,
                      LogMessage *whole, const LogPathOptions *path_options)
{
    log_msg_add_ack(whole, path_options);
    LogMessage *part = log_msg_clone_cow(whole, path_options);
    ql_tag_buffer_apply(buffer, outgoing, part);
    log_pipe_forward_msg(tagging->pipe, part, path_options);
}

void ql_tagging_tag(QlTagging *tagging, LogMessage **msg, const LogPathOptions *path_options)
{
    g_autoptr(QlTagBuffer) buffer = ql_tag_buffer_take();
    gboolean is_local = settle(tagging, log_msg_make_writable(msg, path_options));
    QlMessage fields = ql_message_view(*msg, buffer->data);
    guint last = ql_stream_tag(tagging->stream, &fields, is_local, buffer->outbox) - 1;

    for (guint i = 0; i < last; i++) {
        const QlOutgoing *outgoing = ql_outbox_get(buffer->outbox, i);
        if (outgoing->is_control)
            send_control(tagging, outgoing, path_options->flow_control_requested);
        else
            send_part(tagging, buffer, outgoing, *msg, path_options);
    }
    const QlOutgoing *outgoing = ql_outbox_get(buffer->outbox, last);
    /* Changes go to a copy, since the new values may point into the old. */
    if (outgoing->changed)
        log_msg_write_protect(*msg);
    ql_tag_buffer_apply(buffer, outgoing, log_msg_make_writable(msg, path_options));
}

void ql_tagging_send(QlTagging *tagging, guint (*fill)(QlStream *stream, QlOutbox *outbox))
{
    g_autoptr(QlTagBuffer) buffer = ql_tag_buffer_take();
    guint count = fill(tagging->stream, buffer->outbox);

    for (guint i = 0; i < count; i++)
        send_control(tagging, ql_outbox_get(buffer->outbox, i), TRUE);
    for (char *problem; (problem = ql_stream_take_problem(tagging->stream)); g_free(problem))
        ql_daemon_complain(problem);
}
