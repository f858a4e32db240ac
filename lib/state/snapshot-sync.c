#include "state/snapshot-sync.h"

#include "state/view.h"

/* More chains than this are synced a filesystem at a time. */
#define MOST_SINGLY 32

/* The inodes of the chains' files, which may have been rotated. */
static GHashTable *inodes_of(const QlDir *dir, const GPtrArray *slots)
{
    GHashTable *inodes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < slots->len; i++) {
        g_autoptr(QlView) view = ql_view_new(dir, slots->pdata[i], false);
        if (view)
            g_hash_table_add(inodes, g_memdup2(&view->header->inode, sizeof(guint64)));
    }
    return inodes;
}

static void sync_log(const QlListed *file, bool is_grouped)
{
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    if (fd >= 0 && is_grouped) {
        syncfs(fd);
    } else if (fd >= 0) {
        fdatasync(fd);
        ql_file_sync_parent(file->path);
    }
}

static void sync_logs(const GPtrArray *files, GHashTable *inodes, bool is_grouped)
{
    g_autoptr(GHashTable) devices = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < files->len; i++) {
        QlListed *file = files->pdata[i];
        if (g_hash_table_contains(inodes, &file->inode) &&
            (!is_grouped || g_hash_table_add(devices, &file->device)))
            sync_log(file, is_grouped);
    }
}

/* A slot goes before its files, which then have all that it counts as written. */
static void sync_slots_and_tags(const QlEvidence *evidence, const QlDir *dir,
                                const GPtrArray *slots)
{
    for (guint i = 0; i < slots->len; i++)
        ql_dir_sync(dir, QL_DIR_LOGS, slots->pdata[i]);
    GHashTableIter each;
    g_hash_table_iter_init(&each, evidence->unwritten);
    for (gpointer chain; g_hash_table_iter_next(&each, &chain, NULL);)
        ql_dir_sync(dir, QL_DIR_CHAINS, ql_id_text(chain).text);
    ql_dir_sync(dir, QL_DIR_LOGS, NULL);
    ql_dir_sync(dir, QL_DIR_CHAINS, NULL);
}

void ql_snapshot_sync(const QlEvidence *evidence, const QlDir *dir, const GPtrArray *open_slots)
{
    bool is_grouped = open_slots->len > MOST_SINGLY;
    g_autoptr(GHashTable) inodes = inodes_of(dir, open_slots);
    if (is_grouped)
        syncfs(dir->fd);
    else if (open_slots->len > 0)
        sync_slots_and_tags(evidence, dir, open_slots);
    sync_logs(evidence->files, inodes, is_grouped);
    /* Earlier volumes were synced when they ended. */
    ql_dir_sync(dir, QL_DIR_LEDGER, ql_volume_name(evidence->last_volume).text);
    ql_dir_sync(dir, ".", QL_FILE_LEDGER_KEY);
}
