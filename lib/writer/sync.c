#include "writer/sync.h"

#define MOST_SINGLY 32

typedef struct {
    char *log;
    QlId chain;
    QlIdText slot;
    QlFd fd;
    guint64 device, inode;
    guint64 taken, position, bytes;
    bool is_open, is_new, is_whole, has_tags;
} Job;

struct QlSync {
    QlStore *store;
    bool grouped;
    GHashTable *jobs; /* by log */
};

static void free_job(gpointer data)
{
    Job *job = data;
    ql_fd_clear(&job->fd);
    g_free(job->log);
    g_free(job);
}

QlSync *ql_sync_new(QlStore *store, guint chains)
{
    QlSync *sync = g_new(QlSync, 1);
    *sync = (QlSync){store, chains > MOST_SINGLY,
                     g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_job)};
    return sync;
}

void ql_sync_free(QlSync *sync)
{
    g_hash_table_unref(sync->jobs);
    g_free(sync);
}

void ql_sync_add(QlSync *sync, const QlChain *chain)
{
    const QlSlotHeader *header = chain->header;
    const QlProgress *at = &header->cursor.at;
    Job *job = g_new(Job, 1);
    *job = (Job){
        .log = g_strdup(chain->log),
        .chain = header->chain,
        .slot = chain->slot->name,
        .fd = sync->grouped || chain->fd < 0 ? -1 : fcntl(chain->fd, F_DUPFD_CLOEXEC, 0),
        .device = header->device,
        .inode = header->inode,
        .taken = at->taken,
        /* Without MACs for tags, entries are proven only a whole interval at a time. */
        .position = header->mode == QL_MODE_TAGS && !header->signature ? at->taken : at->since,
        .bytes = at->bytes,
        .is_open = ql_chain_is_open(chain),
        .is_new = chain->synced == 0,
        .is_whole = header->written == at->bytes && header->tags_written == at->tags,
        .has_tags = ql_slot_has_tag_file(header),
    };
    g_hash_table_replace(sync->jobs, job->log, job);
}

bool ql_sync_fd(int fd)
{
    return fdatasync(fd) == 0 || errno == EINVAL;
}

static bool sync_filesystem_of(const char *log)
{
    g_autofree char *dir = g_path_get_dirname(log);
    g_auto(QlFd) fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd < 0 ? errno == ENOENT || errno == ENOTDIR || errno == EACCES : syncfs(fd) == 0;
}

static bool sync_log(Job *job)
{
    struct stat status;
    if (job->fd < 0) {
        job->fd = ql_file_open(AT_FDCWD, job->log, &status);
        if (job->fd < 0 || status.st_ino != job->inode)
            return sync_filesystem_of(job->log);
    }
    if (job->is_new)
        ql_file_sync_parent(job->log);
    return ql_sync_fd(job->fd);
}

static bool sync_singly(const QlDir *dir, Job *job)
{
    if (!sync_log(job))
        return false;
    if (job->is_new &&
        !(ql_dir_sync(dir, QL_DIR_LOGS, NULL) && ql_dir_sync(dir, QL_DIR_CHAINS, NULL)))
        return false;
    return !job->has_tags || ql_dir_sync(dir, QL_DIR_CHAINS, ql_id_text(&job->chain).text) ||
           errno == ENOENT;
}

static bool fail_on_state(const QlSync *sync, GError **error)
{
    return ql_fail_errno(error, "cannot sync %s", sync->store->dir->path);
}

bool ql_sync_files(QlSync *sync, GError **error)
{
    QL_PRIVILEGED_SCOPE;
    QlStore *store = sync->store;
    if (!ql_ledger_sync(store->ledger, ql_ledger_ticket(store->ledger), error))
        return false;
    g_autoptr(GHashTable) devices = g_hash_table_new(g_int64_hash, g_int64_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sync->jobs);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        Job *job = value;
        if (!job->is_open || (sync->grouped && !g_hash_table_add(devices, &job->device)))
            continue;
        if (!(sync->grouped ? sync_filesystem_of(job->log) : sync_singly(store->dir, job)))
            return ql_fail_errno(error, "cannot sync %s", job->log);
    }
    return !sync->grouped || syncfs(store->dir->fd) == 0 || fail_on_state(sync, error);
}

void ql_sync_mark(const QlSync *sync, QlChain *chain)
{
    const Job *job = g_hash_table_lookup(sync->jobs, chain->log);
    QlSlotHeader *header = chain->header;
    if (!job || !job->is_open || !ql_chain_is_open(chain) ||
        !ql_id_equal(&job->chain, &header->chain) || job->taken < chain->synced ||
        !(job->is_whole || header->cut))
        return;
    chain->synced = job->taken;
    /* A doubt that is yet to be recorded starts at the old mark. */
    if (job->is_whole && ql_id_equal(&header->boot, &sync->store->dir->boot)) {
        header->synced_position = job->position;
        header->synced_bytes = job->bytes;
    }
}

bool ql_sync_slots(QlSync *sync, GError **error)
{
    const QlDir *dir = sync->store->dir;
    if (sync->grouped)
        return syncfs(dir->fd) == 0 || fail_on_state(sync, error);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sync->jobs);
    for (gpointer job; g_hash_table_iter_next(&each, NULL, &job);)
        if (!ql_dir_sync(dir, QL_DIR_LOGS, ((Job *)job)->slot.text) && errno != ENOENT)
            return fail_on_state(sync, error);
    return true;
}

bool ql_sync_chain(QlChain *chain, GError **error)
{
    if (!ql_chain_is_open(chain) || chain->synced == chain->header->cursor.at.taken)
        return true;
    g_autoptr(QlSync) sync = ql_sync_new(chain->store, 1);
    if (!ql_chain_write_tags(chain, error))
        return false;
    ql_sync_add(sync, chain);
    if (!ql_sync_files(sync, error))
        return false;
    ql_sync_mark(sync, chain);
    return ql_sync_slots(sync, error);
}
