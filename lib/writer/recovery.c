#include "writer/recovery.h"

#include "state/view.h"
#include "writer/losses.h"
#include "writer/sync.h"

#include <sys/file.h>

#define TURN_MILLISECONDS 120000

static QlChain *take_abandoned(QlStore *store, const char *name)
{
    g_auto(QlFd) fd = ql_dir_file(store->dir, QL_DIR_LOGS, name, O_RDONLY);
    if (fd < 0 || !ql_lock_wait(fd, LOCK_EX, 0))
        return NULL;
    ql_fd_clear(&fd);
    g_autoptr(QlView) view = ql_view_new(store->dir, name, false);
    return view && ql_slot_is_open(view->header) ? ql_chain_new(store, view->log, NULL, NULL)
                                                 : NULL;
}

/* One that cannot be ended now keeps its slot, and so its head, until its log is next written. */
static void end_abandoned(QlStore *store, const GPtrArray *abandoned)
{
    g_autoptr(QlSync) sync = ql_sync_new(store, abandoned->len);
    for (guint i = 0; i < abandoned->len; i++) {
        ql_chain_prepare_close(abandoned->pdata[i], "recovered", NULL);
        ql_sync_add(sync, abandoned->pdata[i]);
        ql_chain_release(abandoned->pdata[i]);
    }
    if (!ql_sync_files(sync, NULL))
        return;
    for (guint i = 0; i < abandoned->len; i++) {
        ql_sync_mark(sync, abandoned->pdata[i]);
        ql_chain_close(abandoned->pdata[i], "recovered", NULL);
        ql_chain_release(abandoned->pdata[i]);
    }
    if (ql_ledger_sync(store->ledger, ql_ledger_ticket(store->ledger), NULL))
        ql_sync_slots(sync, NULL);
}

static bool recover_slots(QlStore *store, GHashTable *ended, GError **error)
{
    g_autoptr(GPtrArray) names = ql_view_names(store->dir, error);
    g_autoptr(GPtrArray) abandoned = g_ptr_array_new_with_free_func((GDestroyNotify)ql_chain_free);
    for (guint i = 0; names && i < names->len; i++) {
        g_autoptr(QlChain) chain = take_abandoned(store, names->pdata[i]);
        if (!chain || !ql_chain_is_open(chain))
            continue;
        /* Root does not write to a path that the state's owner chose. */
        if (g_hash_table_contains(ended, &chain->header->chain))
            ql_slot_close(chain->slot, true);
        else if (geteuid() == store->dir->uid)
            g_ptr_array_add(abandoned, g_steal_pointer(&chain));
    }
    if (abandoned->len > 0)
        end_abandoned(store, abandoned);
    return names != NULL;
}

/* Writers that start together take turns, or one would find its log's slot in the hands of another.
 */
static int wait_for_turn(const QlDir *dir)
{
    QL_PRIVILEGED_SCOPE;
    int fd = openat(dir->fd, QL_DIR_LOGS, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0)
        ql_lock_wait(fd, LOCK_EX, TURN_MILLISECONDS);
    return fd;
}

bool ql_recovery_run(QlStore *store, GError **error)
{
    G_GNUC_UNUSED g_auto(QlFd) turn = wait_for_turn(store->dir);
    g_autoptr(GHashTable) ended = ql_losses_record(store, false, error);
    return ended && recover_slots(store, ended, error);
}
