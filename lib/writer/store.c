#include "writer/store.h"

#include "format/clock.h"

#define MOST_PROBLEMS 1000

static bool check_folders(const QlDir *dir, GError **error)
{
    static const char *const folders[] = {QL_DIR_LEDGER, QL_DIR_CHAINS, QL_DIR_LOGS};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        struct stat status;
        if (fstatat(dir->fd, folders[i], &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISDIR(status.st_mode)) {
            g_autofree char *reason = g_strdup_printf("it has no '%s' folder", folders[i]);
            return ql_dir_fail_damaged(dir, error, reason);
        }
    }
    return true;
}

QlStore *ql_store_open(const char *path, GError **error)
{
    QL_PRIVILEGED_SCOPE;
    g_autoptr(QlStore) store = g_new0(QlStore, 1);
    store->writers_lock = -1;
    store->beat_time = ql_clock_now();
    /* Each takes two descriptors, and the daemon needs most of the rest. */
    store->most_open_logs = ql_file_limit() / 8;
    store->problems = g_async_queue_new_full(g_free);
    store->tickets = g_async_queue_new();
    store->deferred = g_async_queue_new();
    store->deadlines = g_async_queue_new();
    store->adoptions = g_async_queue_new();
    store->dir = ql_dir_open(path, error);
    if (!store->dir || !check_folders(store->dir, error) ||
        (store->writers_lock = ql_dir_join_writers(store->dir, error)) < 0)
        return NULL;
    store->known_logs = ql_known_logs_new(store->dir);
    store->rotations = ql_rotations_new(store->dir, store->known_logs);
    store->ledger = ql_ledger_new(store->dir, error);
    return store->ledger ? g_steal_pointer(&store) : NULL;
}

void ql_store_free(QlStore *store)
{
    g_clear_pointer(&store->ledger, ql_ledger_free);
    g_clear_pointer(&store->rotations, ql_rotations_free);
    g_clear_pointer(&store->known_logs, ql_known_logs_free);
    g_clear_pointer(&store->dir, ql_dir_free);
    ql_fd_clear(&store->writers_lock);
    g_async_queue_unref(store->problems);
    g_async_queue_unref(store->tickets);
    g_async_queue_unref(store->deferred);
    g_async_queue_unref(store->deadlines);
    g_async_queue_unref(store->adoptions);
    g_free(store);
}

void ql_store_report(QlStore *store, const char *format, ...)
{
    if (g_async_queue_length(store->problems) >= MOST_PROBLEMS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_async_queue_push(store->problems, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
