#include "writer/notary.h"

#include "writer/scribe.h"

/* A log that is locked is tried again so much later, so that it holds up no other. */
#define RETRY_MICROSECONDS 250

typedef struct {
    QlLog *log;
    gint64 time;
} Appointment;

void ql_notary_watch(QlLog *log)
{
    if (!ql_signing_is_owed(log->chain) || log->watched_until == log->chain->sign_by)
        return;
    log->watched_until = log->chain->sign_by;
    Appointment *appointment = g_new(Appointment, 1);
    *appointment = (Appointment){ql_log_ref(log), log->watched_until};
    g_async_queue_push(log->store->appointments, appointment);
}

static void free_appointment(gpointer appointment)
{
    ql_log_unref(((Appointment *)appointment)->log);
    g_free(appointment);
}

/* Most are the latest so far. */
static void schedule(GQueue *diary, Appointment *appointment)
{
    GList *earlier = diary->tail;
    while (earlier && ((Appointment *)earlier->data)->time > appointment->time)
        earlier = earlier->prev;
    g_queue_insert_after(diary, earlier, appointment);
}

static void keep(GQueue *diary, Appointment *appointment)
{
    QlLog *log = appointment->log;
    if (!g_mutex_trylock(&log->mutex)) {
        appointment->time = g_get_monotonic_time() + RETRY_MICROSECONDS;
        schedule(diary, appointment);
        return;
    }
    if (log->chain && ql_signing_is_due(log->chain, 0)) {
        ql_signing_sign(log->chain);
        ql_log_mark_dirty(log);
        if (log->chain->header->layout == QL_LAYOUT_INLINE)
            ql_scribe_request(log);
    }
    g_mutex_unlock(&log->mutex);
    free_appointment(appointment);
}

/* Keeps the appointments that are due, and waits for a new one until the next is. */
static gpointer await(QlStore *store, GQueue *diary)
{
    for (Appointment *first; (first = g_queue_peek_head(diary));) {
        GTimeSpan wait = first->time - g_get_monotonic_time();
        if (wait > 0)
            return g_async_queue_timeout_pop(store->appointments, (guint64)wait);
        keep(diary, g_queue_pop_head(diary));
    }
    return g_async_queue_pop(store->appointments);
}

/* The store itself, in the queue, is the sign to stop. */
static gpointer run(gpointer store)
{
    GQueue diary = G_QUEUE_INIT;
    for (gpointer next; (next = await(store, &diary)) != store;)
        if (next)
            schedule(&diary, next);
    g_queue_clear_full(&diary, free_appointment);
    return NULL;
}

GThread *ql_notary_start(QlStore *store, GError **error)
{
    return ql_thread_start("quicklog-sign", run, store, error);
}

void ql_notary_stop(QlStore *store, GThread *notary)
{
    g_async_queue_push(store->appointments, store);
    g_thread_join(notary);
    for (gpointer left; (left = g_async_queue_try_pop(store->appointments));)
        free_appointment(left);
}
