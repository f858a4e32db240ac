#include "writer/table.h"

#define SPARE_PATHS 1024

struct QlTable {
    QlStore *store;
    GMutex mutex;
    GHashTable *logs;  /* by name */
    GHashTable *names; /* by the path asked for */
};

QlTable *ql_table_new(QlStore *store)
{
    QlTable *table = g_new0(QlTable, 1);
    table->store = store;
    table->logs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ql_log_unref);
    table->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_mutex_init(&table->mutex);
    return table;
}

void ql_table_free(QlTable *table)
{
    g_hash_table_unref(table->logs);
    g_hash_table_unref(table->names);
    g_mutex_clear(&table->mutex);
    g_free(table);
}

static const char *resolve(QlTable *table, const char *path)
{
    if (g_hash_table_size(table->names) > 2 * g_hash_table_size(table->logs) + SPARE_PATHS)
        g_hash_table_remove_all(table->names);
    char *name = ql_known_logs_name(table->store->known_logs, path);
    g_hash_table_replace(table->names, g_strdup(path), name);
    return name;
}

QlLog *ql_table_get(QlTable *table, const char *path, QlOutput *output)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->mutex);
    const char *name = g_hash_table_lookup(table->names, path);
    QlLog *log = name ? g_hash_table_lookup(table->logs, name) : NULL;
    if (!log) {
        name = resolve(table, path);
        log = g_hash_table_lookup(table->logs, name);
    }
    if (!log) {
        log = ql_log_new(table->store, name, output);
        g_hash_table_insert(table->logs, log->name, log);
    }
    return ql_log_ref(log);
}

GPtrArray *ql_table_all(QlTable *table)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->mutex);
    GPtrArray *logs =
        g_ptr_array_new_full(g_hash_table_size(table->logs), (GDestroyNotify)ql_log_unref);
    GHashTableIter each;
    g_hash_table_iter_init(&each, table->logs);
    for (gpointer log; g_hash_table_iter_next(&each, NULL, &log);)
        g_ptr_array_add(logs, ql_log_ref(log));
    return logs;
}

void ql_table_remove(QlTable *table, QlLog *log)
{
    log->dead = true;
    g_clear_pointer(&log->chain, ql_chain_free);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->mutex);
    g_hash_table_remove(table->logs, log->name);
}

void ql_table_forget_paths(QlTable *table)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->mutex);
    g_hash_table_remove_all(table->names);
}
