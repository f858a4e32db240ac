/* Removes the tag files, the bodies of volumes and the slots that nothing needs. */
#include "format/clock.h"
#include "format/entry.h"
#include "state/adoption-plan.h"
#include "state/needs.h"
#include "state/snapshot.h"
#include "state/view.h"

#include <sys/file.h>

typedef struct {
    const QlDir *dir;
    const QlLedgerIndex *index;
    const QlNeeds *needs;
    QlPruned totals;
} Pruning;

static bool remove_file(Pruning *pruning, const char *folder, const char *name)
{
    g_auto(QlFd) fd = ql_dir_file(pruning->dir, folder, name, O_RDONLY);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !ql_dir_remove(pruning->dir, folder, name))
        return false;
    pruning->totals.bytes += (guint64)status.st_size;
    return true;
}

static bool prune_chain(Pruning *pruning, const QlIndexedChain *chain)
{
    ql_plan_remove(pruning->dir, &chain->id);
    bool had_tags = remove_file(pruning, QL_DIR_CHAINS, ql_id_text(&chain->id).text);
    if (!had_tags && errno != ENOENT)
        return false;
    pruning->totals.chains += had_tags || !ql_needs_volume(pruning->needs, chain->first_volume);
    return true;
}

static bool prune_chains(Pruning *pruning)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, pruning->index->chains);
    for (gpointer chain; g_hash_table_iter_next(&each, NULL, &chain);)
        if (!ql_needs_tags(pruning->needs, chain) && !prune_chain(pruning, chain))
            return false;
    return true;
}

static bool prune_volume(Pruning *pruning, guint64 volume)
{
    g_auto(QlFd) fd = ql_dir_file(pruning->dir, QL_DIR_LEDGER, ql_volume_name(volume).text, O_RDWR);
    char start[QL_CONTROL_MAX];
    struct stat status;
    ssize_t count =
        fd < 0 || fstat(fd, &status) != 0 ? -1 : ql_file_read_at(fd, start, sizeof start, 0);
    if (count < 0)
        return false;
    off_t kept = (off_t)ql_first_line(ql_span(start, (size_t)count)).length;
    if (kept == status.st_size)
        return true;
    pruning->totals.volumes++;
    pruning->totals.bytes += (guint64)(status.st_size - kept);
    return ftruncate(fd, kept) == 0;
}

static bool prune_volumes(Pruning *pruning)
{
    const GArray *volumes = pruning->index->volumes;
    for (guint i = 0; i < volumes->len; i++) {
        const QlIndexedVolume *volume = &g_array_index(volumes, QlIndexedVolume, i);
        if (ql_needs_volume(pruning->needs, volume->number))
            pruning->totals.kept +=
                volume->has_body && volume->number < pruning->needs->first_recent;
        else if (!prune_volume(pruning, volume->number))
            return false;
    }
    return true;
}

static bool is_slot_needed(const Pruning *pruning, const QlView *view)
{
    const QlIndexedLog *log = g_hash_table_lookup(pruning->index->logs, view->log);
    return ql_slot_is_open(view->header) || view->header->volume >= pruning->needs->first_recent ||
           (log && ql_needs_slot(pruning->needs, log));
}

static void prune_slot(Pruning *pruning, const char *name)
{
    g_autoptr(QlView) first = ql_view_new(pruning->dir, name, false);
    if (!first || is_slot_needed(pruning, first))
        return;
    g_auto(QlFd) fd = ql_dir_file(pruning->dir, QL_DIR_LOGS, name, O_RDONLY);
    if (fd < 0 || !ql_lock_wait(fd, LOCK_EX, 0))
        return;
    g_autoptr(QlView) view = ql_view_new(pruning->dir, name, false);
    if (view && ql_id_equal(&view->header->chain, &first->header->chain))
        remove_file(pruning, QL_DIR_LOGS, name);
}

/* The tag files go first, so that a prune that is cut short can be run again. */
static bool prune(Pruning *pruning, GError **error)
{
    if (!prune_chains(pruning) || !prune_volumes(pruning))
        return ql_fail_errno(error, "cannot prune the ledger in %s", pruning->dir->path);
    g_autoptr(GPtrArray) names = ql_view_names(pruning->dir, error);
    for (guint i = 0; names && pruning->needs->first_recent > 1 && i < names->len; i++)
        prune_slot(pruning, names->pdata[i]);
    return names != NULL;
}

static bool check_request(gint64 before, const char *const *search_dirs, GError **error)
{
    if (before > ql_clock_now())
        return ql_fail(
            error, QL_ERROR_USAGE,
            "that time is in the future, so evidence that is still needed would go; give the "
            "start of the longest window that you audit");
    for (const char *const *dir = search_dirs; dir && *dir; dir++)
        if (!g_file_test(*dir, G_FILE_TEST_IS_DIR))
            return ql_fail(error, QL_ERROR_USAGE,
                           "%s is not a directory; give only directories that hold rotated files",
                           *dir);
    return true;
}

QlPruned *ql_state_prune_searching(const char *dir, gint64 before, const char *const *search_dirs,
                                   GError **error)
{
    gint64 time;
    g_autoptr(QlDir) state =
        check_request(before, search_dirs, error) ? ql_dir_open(dir, error) : NULL;
    g_autoptr(QlEvidence) snapshot =
        state ? ql_snapshot_take(dir, NULL, search_dirs, &time, error) : NULL;
    g_autoptr(QlLedgerIndex) index = snapshot ? ql_ledger_index_new(snapshot, error) : NULL;
    if (!index)
        return NULL;
    g_autoptr(QlNeeds) needs = ql_needs_new(index, snapshot, before);
    if (ql_snapshot_is_overtaken(snapshot)) {
        ql_fail(
            error, QL_ERROR_BUSY,
            "a log was emptied or removed while it was being read; prune again, between rotations");
        return NULL;
    }
    Pruning pruning = {state, index, needs};
    return prune(&pruning, error) ? g_memdup2(&pruning.totals, sizeof pruning.totals) : NULL;
}

QlPruned *ql_state_prune(const char *dir, gint64 before, GError **error)
{
    return ql_state_prune_searching(dir, before, NULL, error);
}
