#include "writer/adopt-thread.h"

#include <poll.h>

#define RETRY_MILLISECONDS 200

void ql_adopt_thread_request(QlStore *store, QlAdoptionJob *job)
{
    g_async_queue_push(store->adoptions, ql_adoption_ref(job));
}

/* The store itself, in the queue, is the sign to stop. A lasting failure is reported by the
 * chain's close, which meets it too. */
static gpointer run(gpointer data)
{
    QlStore *store = data;
    for (gpointer job; (job = g_async_queue_pop(store->adoptions)) != store; ql_adoption_unref(job))
        if (!ql_adoption_finish(job, NULL)) {
            ql_adopt_thread_request(store, job);
            poll(NULL, 0, RETRY_MILLISECONDS);
        }
    return NULL;
}

GThread *ql_adopt_thread_start(QlStore *store, GError **error)
{
    return ql_thread_start("quicklog-adopt", run, store, error);
}

void ql_adopt_thread_stop(QlStore *store, GThread *thread)
{
    g_async_queue_push_front(store->adoptions, store);
    g_thread_join(thread);
    for (gpointer left; (left = g_async_queue_try_pop(store->adoptions));)
        ql_adoption_unref(left);
}
