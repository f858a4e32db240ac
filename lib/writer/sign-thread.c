#include "writer/sign-thread.h"

#include "writer/write-thread.h"

/* A log that is locked is tried again so much later, so that it holds up no other. */
#define RETRY_MICROSECONDS 250

typedef struct {
    QlLog *log;
    gint64 time;
} Deadline;

void ql_sign_thread_watch(QlLog *log)
{
    if (!ql_signing_is_owed(log->chain) || log->watched_until == log->chain->sign_by)
        return;
    log->watched_until = log->chain->sign_by;
    Deadline *deadline = g_new(Deadline, 1);
    *deadline = (Deadline){ql_log_ref(log), log->watched_until};
    g_async_queue_push(log->store->deadlines, deadline);
}

static void free_deadline(gpointer deadline)
{
    ql_log_unref(((Deadline *)deadline)->log);
    g_free(deadline);
}

/* Most are the latest so far. */
static void schedule(GQueue *queue, Deadline *deadline)
{
    GList *earlier = queue->tail;
    while (earlier && ((Deadline *)earlier->data)->time > deadline->time)
        earlier = earlier->prev;
    g_queue_insert_after(queue, earlier, deadline);
}

static void sign_if_due(GQueue *queue, Deadline *deadline)
{
    QlLog *log = deadline->log;
    if (!g_mutex_trylock(&log->mutex)) {
        deadline->time = g_get_monotonic_time() + RETRY_MICROSECONDS;
        schedule(queue, deadline);
        return;
    }
    if (log->chain && ql_signing_is_due(log->chain, 0)) {
        ql_signing_sign(log->chain);
        ql_log_mark_dirty(log);
        if (log->chain->header->layout == QL_LAYOUT_INLINE)
            ql_write_thread_request(log);
    }
    g_mutex_unlock(&log->mutex);
    free_deadline(deadline);
}

/* Meets the deadlines that are due, and waits for a new one until the next is. */
static gpointer next_request(QlStore *store, GQueue *queue)
{
    for (Deadline *first; (first = g_queue_peek_head(queue));) {
        GTimeSpan wait = first->time - g_get_monotonic_time();
        if (wait > 0)
            return g_async_queue_timeout_pop(store->deadlines, (guint64)wait);
        sign_if_due(queue, g_queue_pop_head(queue));
    }
    return g_async_queue_pop(store->deadlines);
}

/* The store itself, in the queue, is the sign to stop. */
static gpointer run(gpointer store)
{
    GQueue queue = G_QUEUE_INIT;
    for (gpointer next; (next = next_request(store, &queue)) != store;)
        if (next)
            schedule(&queue, next);
    g_queue_clear_full(&queue, free_deadline);
    return NULL;
}

GThread *ql_sign_thread_start(QlStore *store, GError **error)
{
    return ql_thread_start("quicklog-sign", run, store, error);
}

void ql_sign_thread_stop(QlStore *store, GThread *thread)
{
    g_async_queue_push(store->deadlines, store);
    g_thread_join(thread);
    for (gpointer left; (left = g_async_queue_try_pop(store->deadlines));)
        free_deadline(left);
}
