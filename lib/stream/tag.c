/* What a sender does for each message, and for each second. */
#include "crypto/secret.h"
#include "format/clock.h"
#include "stream/stream.h"

/* Each part's number takes the place of the one before. */
static void put_part(QlOutbox *outbox, const char *part)
{
    static const char name[] = "part";
    QlDatum datum = {ql_span_of(outbox->element), ql_span_of(name), ql_span_of(part)};
    if (ql_data_add(&outbox->data, datum))
        return;
    for (guint i = 0; i < outbox->data.count; i++)
        if (outbox->data.items[i].name.data == datum.name.data)
            outbox->data.items[i] = datum;
}

static void seal_part(QlStream *stream, QlOutboxItem *item, QlOutbox *outbox)
{
    QlOutgoing *outgoing = &item->outgoing;
    const QlMessage *message = &outgoing->message;
    const QlShape *shape = &stream->shape;
    QlSeal seal = {ql_seal_label(&stream->cursor.slot->chain),
                   .fraction = (guint32)(message->time % QL_MICROSECONDS),
                   .has_tag = stream->mode == QL_MODE_TAGS};
    if (!ql_host_is(message->host, shape->host, shape->host_length))
        seal.by = ql_span(shape->host, shape->host_length);
    if (outgoing->part)
        put_part(outbox, outgoing->part);
    QlSpan entry = ql_seal_entry(message, &outbox->data, &outbox->seals, outbox->seals.count,
                                 seal.fraction, outbox->scratch);
    QlBlock tag;
    seal.position = ql_cursor_seal(&stream->cursor, entry, &tag);
    if (seal.has_tag)
        memcpy(seal.tag, &tag, sizeof seal.tag);
    ql_secret_wipe(&tag, sizeof tag);
    ql_seal_write(&seal, item->seal);
    outgoing->seal_name = ql_seal_names[outbox->seals.count];
    outgoing->seal = item->seal;
}

/* A relayed message is left as it is, since a further parameter would break its seals. */
static void leave_unsealed(QlStream *stream, QlOutbox *outbox)
{
    stream->cursor.slot->unsealed += outbox->part_count;
    for (guint i = 0; i < outbox->part_count; i++) {
        QlOutgoing *outgoing = &((QlOutboxItem *)outbox->parts->pdata[i])->outgoing;
        if (outbox->seals.count == 0 && !ql_control_is_claimed(&outgoing->message)) {
            outgoing->seal_name = "unsealed";
            outgoing->seal = "1";
        }
    }
}

static void seal_parts(QlStream *stream, QlOutbox *outbox)
{
    const QlStreamProgress *at = &stream->cursor.slot->at;
    if (!ql_stream_make_ready(stream, outbox->part_count, outbox)) {
        leave_unsealed(stream, outbox);
        return;
    }
    if (at->taken - at->since >= (guint64)stream->checkpoint_every)
        ql_stream_checkpoint(stream, outbox);
    for (guint i = 0; i < outbox->part_count; i++)
        seal_part(stream, outbox->parts->pdata[i], outbox);
}

guint ql_stream_tag(QlStream *stream, const QlMessage *message, gboolean is_local, QlOutbox *outbox)
{
    ql_outbox_clear(outbox);
    g_mutex_lock(&stream->mutex);
    ql_shape_message(&stream->shape, message, is_local, outbox);
    if (outbox->seals.count < QL_SEALS_MAX)
        seal_parts(stream, outbox);
    g_mutex_unlock(&stream->mutex);
    return ql_outbox_count(outbox);
}

guint ql_stream_tick(QlStream *stream, QlOutbox *outbox)
{
    ql_outbox_clear(outbox);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->mutex);
    if (stream->is_stopped || !ql_stream_make_ready(stream, 0, outbox))
        return 0;
    ql_stream_catch_up(stream, outbox);
    const QlStreamProgress *at = &stream->cursor.slot->at;
    if (ql_clock_distance(ql_clock_now(), at->before) >= stream->metronome ||
        at->taken - at->since >= (guint64)stream->checkpoint_every)
        ql_stream_checkpoint(stream, outbox);
    if (at->taken != stream->written_at)
        ql_cursor_write_back(&stream->cursor);
    stream->written_at = at->taken;
    return ql_outbox_count(outbox);
}

guint ql_stream_stop(QlStream *stream, QlOutbox *outbox)
{
    ql_outbox_clear(outbox);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->mutex);
    ql_stream_end_chain(stream, outbox);
    return ql_outbox_count(outbox);
}
