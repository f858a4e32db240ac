#include "quicklog-batches.h"

#include "quicklog-compat.h"

#include <mainloop-worker.h>

/* Belongs to the one thread that has its index. */
typedef struct {
    WorkerBatchCallback end_of_input;
    QlBatch *batch;
} ThreadBatch;

struct QlBatches {
    QlOutput *output;
    /* 3.38 numbers each type of worker from a base of its own. */
    ThreadBatch *by_thread[MAIN_LOOP_MAX_WORKER_THREADS * MAIN_LOOP_WORKER_TYPE_MAX];
};

/* A ticket is a message with one reference and one ack. */
static const LogPathOptions ticket_options = {.ack_needed = TRUE};

static gpointer flush(gpointer batch)
{
    ql_batch_flush(batch);
    return NULL;
}

static ThreadBatch *thread_batch_new(void)
{
    ThreadBatch *own = g_new0(ThreadBatch, 1);
    own->batch = ql_batch_new();
    worker_batch_callback_init(&own->end_of_input);
    own->end_of_input.func = flush;
    own->end_of_input.user_data = own->batch;
    return own;
}

static void thread_batch_free(ThreadBatch *own)
{
    ql_batch_free(own->batch);
    g_free(own);
}

QlBatches *ql_batches_new(QlOutput *output)
{
    QlBatches *batches = g_new0(QlBatches, 1);
    batches->output = output;
    return batches;
}

void ql_batches_free(QlBatches *batches)
{
    for (gsize i = 0; i < G_N_ELEMENTS(batches->by_thread); i++)
        g_clear_pointer(&batches->by_thread[i], thread_batch_free);
    g_free(batches);
}

/* The batch that will be flushed when this thread has read its input, or NULL if the thread has no
 * index, and so no callback. */
static QlBatch *thread_batch(QlBatches *batches)
{
    gint index = main_loop_worker_get_thread_index();
    if (index < 0 || (gsize)index >= G_N_ELEMENTS(batches->by_thread))
        return NULL;

    if (!batches->by_thread[index])
        batches->by_thread[index] = thread_batch_new();
    ThreadBatch *own = batches->by_thread[index];
    if (iv_list_empty(&own->end_of_input.list))
        main_loop_worker_register_batch_callback(&own->end_of_input);
    return own->batch;
}

static QlWriteResult seal(QlBatches *batches, const char *path, const GString *line,
                          gpointer ticket)
{
    QlBatch *batch = thread_batch(batches);
    g_autoptr(QlBatch) flushed_on_return = batch ? NULL : ql_batch_new();
    return ql_output_write(batches->output, batch ? batch : flushed_on_return, path, line->str,
                           line->len, ticket);
}

void ql_batches_write(QlBatches *batches, const char *path, const GString *line, LogMessage *msg,
                      const LogPathOptions *path_options)
{
    if (!path_options->flow_control_requested || !path_options->ack_needed) {
        seal(batches, path, line, NULL);
        return;
    }
    /* Made beforehand, since the main thread may get the ticket back before seal() returns. */
    log_msg_add_ack(msg, &ticket_options);
    if (seal(batches, path, line, log_msg_ref(msg)) != QL_WRITE_WAITING)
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
