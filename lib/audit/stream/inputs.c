#include "audit/stream/inputs.h"

#include "locate/stream/file-order.h"

static gint by_start(gconstpointer a, gconstpointer b, gpointer starts)
{
    const QlListed *one = *(QlListed *const *)a;
    const QlListed *other = *(QlListed *const *)b;
    gint64 start = *(gint64 *)g_hash_table_lookup(starts, one);
    gint64 other_start = *(gint64 *)g_hash_table_lookup(starts, other);
    if (start != other_start)
        return start < other_start ? -1 : 1;
    return (one->mtime > other->mtime) - (one->mtime < other->mtime);
}

void ql_inputs_sort(GPtrArray *files)
{
    g_autoptr(GHashTable) starts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < files->len; i++) {
        gint64 start = ql_file_start_time(files->pdata[i]);
        g_hash_table_insert(starts, files->pdata[i], g_memdup2(&start, sizeof start));
    }
    g_ptr_array_sort_with_data(files, by_start, starts);
}

bool ql_inputs_have_moved(const GPtrArray *files, const GPtrArray *later)
{
    g_autoptr(GHashTable) inodes = g_hash_table_new(ql_listed_hash, ql_listed_equal);
    for (guint i = 0; i < later->len; i++)
        g_hash_table_add(inodes, later->pdata[i]);
    bool are_all_listed = true;
    for (guint i = 0; i < files->len; i++) {
        const QlListed *file = files->pdata[i];
        struct stat status;
        g_auto(QlFd) fd = ql_listed_open(file, &status);
        if (fd < 0 ? errno == ENOENT : (guint64)status.st_size < file->size)
            return true;
        are_all_listed &= g_hash_table_contains(inodes, file);
    }
    return are_all_listed && later->len > files->len;
}
