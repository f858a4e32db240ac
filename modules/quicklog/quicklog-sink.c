#include "quicklog-sink.h"

#include "quicklog-compat.h"

#include <mainloop-worker.h>

/* Belongs to the one thread that has its index. */
typedef struct {
    WorkerBatchCallback end_of_input;
    QlBatch *batch;
} Lane;

struct QlSink {
    QlOutput *output;
    /* 3.38 numbers each type of worker from a base of its own. */
    Lane *lanes[MAIN_LOOP_MAX_WORKER_THREADS * MAIN_LOOP_WORKER_TYPE_MAX];
};

/* A ticket is a message with one reference and one ack. */
static const LogPathOptions ticket_options = {.ack_needed = TRUE};

static gpointer flush(gpointer batch)
{
    ql_batch_flush(batch);
    return NULL;
}

static Lane *lane_new(void)
{
    Lane *lane = g_new0(Lane, 1);
    lane->batch = ql_batch_new();
    worker_batch_callback_init(&lane->end_of_input);
    lane->end_of_input.func = flush;
    lane->end_of_input.user_data = lane->batch;
    return lane;
}

static void lane_free(Lane *lane)
{
    ql_batch_free(lane->batch);
    g_free(lane);
}

QlSink *ql_sink_new(QlOutput *output)
{
    QlSink *sink = g_new0(QlSink, 1);
    sink->output = output;
    return sink;
}

void ql_sink_free(QlSink *sink)
{
    for (gsize i = 0; i < G_N_ELEMENTS(sink->lanes); i++)
        g_clear_pointer(&sink->lanes[i], lane_free);
    g_free(sink);
}

/* The batch that will be flushed when this thread has read its input, or NULL if the thread has no
 * index, and so no callback. */
static QlBatch *thread_batch(QlSink *sink)
{
    gint index = main_loop_worker_get_thread_index();
    if (index < 0 || (gsize)index >= G_N_ELEMENTS(sink->lanes))
        return NULL;

    if (!sink->lanes[index])
        sink->lanes[index] = lane_new();
    Lane *lane = sink->lanes[index];
    if (iv_list_empty(&lane->end_of_input.list))
        main_loop_worker_register_batch_callback(&lane->end_of_input);
    return lane->batch;
}

static QlWriteResult seal(QlSink *sink, const char *path, const GString *line, gpointer ticket)
{
    QlBatch *batch = thread_batch(sink);
    g_autoptr(QlBatch) flushed_on_return = batch ? NULL : ql_batch_new();
    return ql_output_write(sink->output, batch ? batch : flushed_on_return, path, line->str,
                           line->len, ticket);
}

void ql_sink_write(QlSink *sink, const char *path, const GString *line, LogMessage *msg,
                   const LogPathOptions *path_options)
{
    if (!path_options->flow_control_requested || !path_options->ack_needed) {
        seal(sink, path, line, NULL);
        return;
    }
    /* Made beforehand, since the main thread may get the ticket back before seal() returns. */
    log_msg_add_ack(msg, &ticket_options);
    if (seal(sink, path, line, log_msg_ref(msg)) != QL_WRITE_WAITING)
        ql_ticket_acknowledge(msg);
}

void ql_ticket_acknowledge(gpointer ticket)
{
    log_msg_drop(ticket, &ticket_options, AT_PROCESSED);
}

void ql_ticket_abort(gpointer ticket)
{
    log_msg_drop(ticket, &ticket_options, AT_ABORTED);
}
