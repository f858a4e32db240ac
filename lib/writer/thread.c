#include "quicklog.h"

#include <pthread.h>
#include <signal.h>

GThread *ql_thread_start(const char *name, GThreadFunc run, gpointer data, GError **error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    g_autoptr(GError) cause = NULL;
    GThread *thread = g_thread_try_new(name, run, data, &cause);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!thread)
        g_set_error(error, QL_ERROR, QL_ERROR_IO, "cannot start the thread %s: %s", name,
                    cause->message);
    return thread;
}
