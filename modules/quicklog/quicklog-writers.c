#include "quicklog-writers.h"

#include "quicklog-batches.h"
#include "quicklog-daemon.h"

#include <apphook.h>

#define POLL_MILLISECONDS 250

static GHashTable *open_counts; /* by QlWriter */
static GList *watched;          /* of QlCounters */
static struct iv_timer poll_timer;

static void poll_writer(QlWriter *writer)
{
    for (char *problem; (problem = ql_writer_take_problem(writer)); g_free(problem))
        ql_daemon_complain(problem);
    for (gpointer ticket; (ticket = ql_writer_take_ticket(writer));)
        ql_ticket_acknowledge(ticket);
}

static void for_each_writer(void (*func)(QlWriter *))
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, open_counts);
    for (gpointer writer; g_hash_table_iter_next(&iter, &writer, NULL);)
        func(writer);
}

static void poll_all(gpointer cookie G_GNUC_UNUSED)
{
    for_each_writer(poll_writer);
    for (GList *link = watched; link; link = link->next)
        ql_counters_update(link->data);
    ql_daemon_start_timer(&poll_timer, POLL_MILLISECONDS);
}

static void reopen_all(gint hook G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
    for_each_writer(ql_writer_reopen);
}

/* Hooks cannot be removed, but neither is a module ever unloaded. */
static void set_up(void)
{
    open_counts = g_hash_table_new(NULL, NULL);
    IV_TIMER_INIT(&poll_timer);
    poll_timer.handler = poll_all;
    ql_daemon_lend_privileges();
    register_application_hook(AH_REOPEN_FILES, reopen_all, NULL, AHM_RUN_REPEAT);
    /* Debian's logrotate script reloads the daemon. */
    register_application_hook(AH_CONFIG_CHANGED, reopen_all, NULL, AHM_RUN_REPEAT);
}

static void count_opens(QlWriter *writer, int change)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(open_counts, writer)) + change;
    if (count)
        g_hash_table_insert(open_counts, writer, GINT_TO_POINTER(count));
    else
        g_hash_table_remove(open_counts, writer);

    gboolean needs_poll = g_hash_table_size(open_counts) > 0;
    if (needs_poll && !iv_timer_registered(&poll_timer))
        ql_daemon_start_timer(&poll_timer, POLL_MILLISECONDS);
    else if (!needs_poll && iv_timer_registered(&poll_timer))
        iv_timer_unregister(&poll_timer);
}

QlWriter *ql_writers_open(const char *state_dir, GError **error)
{
    if (!open_counts)
        set_up();
    QlWriter *writer = ql_writer_open(state_dir, error);
    if (writer) {
        ql_writer_set_daemon(writer);
        count_opens(writer, +1);
    }
    return writer;
}

void ql_writers_close(QlWriter *writer)
{
    g_autoptr(GError) error = NULL;

    poll_writer(writer);
    count_opens(writer, -1);
    if (!ql_writer_close(writer, ql_ticket_abort, &error))
        ql_daemon_complain(error->message);
}

void ql_writers_watch(QlCounters *counters)
{
    watched = g_list_prepend(watched, counters);
}

void ql_writers_unwatch(QlCounters *counters)
{
    watched = g_list_remove(watched, counters);
}
