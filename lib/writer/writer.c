/* A process's one writer for each state directory. */
#include "writer/writer.h"

#include "writer/adopt-thread.h"
#include "writer/beat.h"
#include "writer/group.h"
#include "writer/recovery.h"
#include "writer/sign-thread.h"
#include "writer/write-thread.h"

static GMutex registry_mutex;
static GList *registry;

/* These two threads go last, since a log's final retry may seal more. */
static void free_writer(QlWriter *writer)
{
    if (writer->sign_thread)
        ql_sign_thread_stop(writer->store, writer->sign_thread);
    if (writer->adopt_thread)
        ql_adopt_thread_stop(writer->store, writer->adopt_thread);
    ql_write_thread_forget(writer->store);
    ql_table_free(writer->table);
    ql_store_free(writer->store);
    g_ptr_array_unref(writer->outputs);
    g_mutex_clear(&writer->outputs_mutex);
    g_free(writer);
}

static void stop_threads(QlWriter *writer)
{
    g_clear_pointer(&writer->sync_thread, ql_sync_thread_stop);
    if (writer->write_thread)
        ql_write_thread_stop(writer->store, g_steal_pointer(&writer->write_thread));
}

static bool start_threads(QlWriter *writer, GError **error)
{
    QlStore *store = writer->store;
    return (!ql_ledger_is_public(store->ledger) ||
            (writer->sign_thread = ql_sign_thread_start(store, error))) &&
           (writer->adopt_thread = ql_adopt_thread_start(store, error)) &&
           (writer->write_thread = ql_write_thread_start(store, error)) &&
           (writer->sync_thread = ql_sync_thread_start(store, writer->table, error));
}

static QlWriter *start_writer(const char *state_dir, GError **error)
{
    g_autoptr(QlStore) store = ql_backend_name(error) ? ql_store_open(state_dir, error) : NULL;
    if (!store || !ql_recovery_run(store, error))
        return NULL;
    QlWriter *writer = g_new0(QlWriter, 1);
    writer->table = ql_table_new(store);
    writer->store = g_steal_pointer(&store);
    writer->outputs = g_ptr_array_new();
    g_mutex_init(&writer->outputs_mutex);
    if (!start_threads(writer, error)) {
        stop_threads(writer);
        g_clear_pointer(&writer, free_writer);
    }
    return writer;
}

static QlWriter *find_writer(const char *state_dir)
{
    QL_PRIVILEGED_SCOPE;
    struct stat wanted;
    struct stat status;
    for (GList *link = stat(state_dir, &wanted) == 0 ? registry : NULL; link; link = link->next) {
        QlWriter *writer = link->data;
        if (fstat(writer->store->dir->fd, &status) == 0 && status.st_dev == wanted.st_dev &&
            status.st_ino == wanted.st_ino)
            return writer;
    }
    return NULL;
}

QlWriter *ql_writer_open(const char *state_dir, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_mutex);
    QlWriter *writer = find_writer(state_dir);
    if (!writer) {
        writer = start_writer(state_dir, error);
        if (!writer)
            return NULL;
        registry = g_list_prepend(registry, writer);
    }
    writer->references++;
    return writer;
}

void ql_writer_set_daemon(QlWriter *writer)
{
    writer->store->is_daemon = true;
}

static void retry_last_time(QlLog *log)
{
    QL_LOG_LOCKED(log);
    if (log->failure)
        ql_log_retry(log);
}

/* Says what became of a log's text that is not in its file. Keeps the first such error. */
static void give_up(QlLog *log, GDestroyNotify release, GError **error)
{
    QL_LOG_LOCKED(log);
    guint waiting = log->backlog.length;
    ql_backlog_abandon(log, release);
    guint64 dropped = log->dropped;
    bool recorded = ql_backlog_record_drops(log, NULL);
    if (*error)
        return;
    if (waiting > 0 || !recorded)
        ql_fail(error, QL_ERROR_IO,
                "%s; %" G_GUINT64_FORMAT " %s for %s %s lost, and the ledger %s the count",
                log->failure ? log->failure : "the backlog was full", dropped,
                ql_plural(dropped, "message", "messages"), log->name,
                ql_plural(dropped, "is", "are"), recorded ? "has" : "lacks");
    else if (log->failure && log->chain && ql_chain_is_open(log->chain))
        ql_fail(error, QL_ERROR_IO,
                "%s; what is sealed stays in the state directory until the next start",
                log->failure);
}

static const char *always(const QlLog *log)
{
    (void)log;
    return "stop";
}

static GError *finish(QlWriter *writer, GDestroyNotify release)
{
    QlStore *store = writer->store;
    g_autoptr(GPtrArray) logs = ql_table_all(writer->table);
    GError *error = NULL;
    for (guint i = 0; i < logs->len; i++)
        retry_last_time(logs->pdata[i]);
    ql_group_close(store, logs, always);
    for (guint i = 0; i < logs->len; i++)
        give_up(logs->pdata[i], release, &error);
    ql_beat_last(store);
    ql_group_sync(store, logs, error ? NULL : &error);
    for (gpointer ticket; (ticket = ql_writer_take_ticket(writer));)
        if (release)
            release(ticket);
    return error;
}

gboolean ql_writer_close(QlWriter *writer, GDestroyNotify release, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_mutex);
    if (--writer->references > 0)
        return TRUE;
    registry = g_list_remove(registry, writer);
    stop_threads(writer);
    GError *failure = finish(writer, release);
    free_writer(writer);
    if (failure)
        g_propagate_error(error, failure);
    return failure == NULL;
}

static const char *if_moved(const QlLog *log)
{
    return !ql_adoption_is_pending(log->chain->adoption) && ql_chain_has_moved(log->chain)
               ? "rotated"
               : NULL;
}

void ql_writer_reopen(QlWriter *writer)
{
    ql_table_forget_paths(writer->table);
    g_autoptr(GPtrArray) logs = ql_table_all(writer->table);
    ql_group_close(writer->store, logs, if_moved);
}

char *ql_writer_take_problem(QlWriter *writer)
{
    return g_async_queue_try_pop(writer->store->problems);
}

gpointer ql_writer_take_ticket(QlWriter *writer)
{
    return g_async_queue_try_pop(writer->store->tickets);
}
