#include "state/snapshot.h"

#include "format/clock.h"
#include "format/names.h"
#include "state/adoption-plan.h"
#include "state/heads.h"
#include "state/snapshot-sync.h"
#include "state/view.h"

#include <poll.h>

#define MOST_TRIES 200

typedef struct {
    QlEvidence *evidence;
    const QlDir *dir;
    const char *challenge;
    const char *const *search_dirs;
    GPtrArray *open_slots; /* their names */
    GArray *adopting;      /* of QlId: the chains whose writers are digesting old rotations */
    gint64 time;
} Snapshot;

static void add_name(const QlRecord *record, gpointer catalog)
{
    ql_catalog_add(catalog, record->log);
}

static void note_slot(const Snapshot *snapshot, const char *name, const QlView *view)
{
    const QlSlotHeader *header = view->header;
    /* The ledger was read before it was locked, so it may have lacked this log. */
    ql_catalog_add(snapshot->evidence->catalog, view->log);
    if (!ql_slot_is_open(header))
        return;
    g_ptr_array_add(snapshot->open_slots, g_strdup(name));
    if (ql_is_zero(&header->previous, sizeof header->previous) &&
        ql_plan_is_active(snapshot->dir, &header->chain, name))
        g_array_append_val(snapshot->adopting, header->chain);
}

static bool read_slots(const Snapshot *snapshot, GError **error)
{
    g_autoptr(GPtrArray) names = ql_file_list(snapshot->dir->fd, QL_DIR_LOGS);
    g_ptr_array_set_size(snapshot->open_slots, 0);
    g_array_set_size(snapshot->adopting, 0);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autoptr(QlView) view = ql_view_new(snapshot->dir, name, false);
        if (view)
            note_slot(snapshot, name, view);
        else if (errno != EBADMSG && errno != ENOENT && errno != ELOOP)
            return ql_fail_errno(error, "cannot read %s/" QL_DIR_LOGS "/%s", snapshot->dir->path,
                                 name);
    }
    return true;
}

/* A search also meets the logs' own files, which are listed with their directories, and may meet
 * the keys, or what an earlier search has found. */
static bool is_further_file(const QlListed *file, const char *state, GHashTable *seen)
{
    if (file->log)
        return false;
    g_autofree char *dir = g_path_get_dirname(file->path);
    g_autofree char *real = ql_file_canonical(dir);
    return !ql_path_is_within(real, state) &&
           g_hash_table_add(seen, g_build_filename(real, ql_name_base(file->path), NULL));
}

static bool add_further_files(const Snapshot *snapshot, GPtrArray *files, GError **error)
{
    g_autofree char *state = ql_file_canonical(snapshot->evidence->path);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_listed = true;
    for (const char *const *each = snapshot->search_dirs; is_listed && each && *each; each++) {
        g_autofree char *dir = ql_file_canonical(*each);
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        is_listed = ql_listing_add(found, snapshot->evidence->catalog, dir, dir, true, error);
        for (guint i = 0; i < found->len; i++)
            if (is_further_file(found->pdata[i], state, seen))
                g_ptr_array_add(files, found->pdata[i]);
            else
                ql_listed_free(found->pdata[i]);
    }
    return is_listed;
}

static GPtrArray *list_files(const Snapshot *snapshot, GError **error)
{
    const QlCatalog *catalog = snapshot->evidence->catalog;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)ql_listed_free);
    g_autoptr(GPtrArray) homes = ql_catalog_dirs(catalog);
    for (guint i = 0; i < homes->len; i++)
        if (!ql_listing_add(files, catalog, homes->pdata[i], homes->pdata[i], false, error))
            return NULL;
    return add_further_files(snapshot, files, error) ? g_steal_pointer(&files) : NULL;
}

static bool pin_files(const GPtrArray *files)
{
    bool keep = files->len <= ql_file_limit() / 2;
    for (guint i = 0; i < files->len; i++)
        if (!ql_listed_pin(files->pdata[i], keep))
            return false;
    return true;
}

static bool is_same_listing(const GPtrArray *before, const GPtrArray *after)
{
    for (guint i = 0; i < before->len && before->len == after->len; i++) {
        const QlListed *old = before->pdata[i];
        const QlListed *now = after->pdata[i];
        bool may_grow = old->is_sibling || (old->log && g_str_equal(old->log, old->path));
        if (!g_str_equal(old->path, now->path) || !ql_listed_equal(old, now) ||
            (may_grow ? now->size < old->size : now->size != old->size))
            return false;
    }
    return before->len == after->len;
}

/* Measures the files, then takes heads. `steady` says whether only the logs' ends moved meanwhile.
 */
static bool measure(Snapshot *snapshot, const QlLedgerKey *key, bool *steady, GError **error)
{
    QlEvidence *evidence = snapshot->evidence;
    g_hash_table_remove_all(evidence->unwritten);
    g_clear_pointer(&evidence->files, g_ptr_array_unref);
    evidence->files = read_slots(snapshot, error) ? list_files(snapshot, error) : NULL;
    if (!evidence->files)
        return false;
    bool pinned = pin_files(evidence->files);
    snapshot->time = ql_clock_now();
    if (!ql_heads_make(evidence, snapshot->dir, key, snapshot->open_slots, snapshot->challenge,
                       snapshot->time, error))
        return false;
    g_autoptr(GPtrArray) after = list_files(snapshot, error);
    *steady = after && pinned && is_same_listing(evidence->files, after);
    return after != NULL;
}

static bool measure_when_steady(Snapshot *snapshot, GError **error)
{
    g_autoptr(QlLedger) ledger = ql_ledger_new(snapshot->dir, error);
    bool steady = false;
    bool may_wait = true;
    /* A long compression never stands still, but its source does, so the last try is good too. */
    for (unsigned tries = 0; !steady && tries < MOST_TRIES; tries++) {
        poll(NULL, 0, (int)MIN(tries, 10));
        if (!ledger || !ql_ledger_lock_to_read(ledger, error))
            return false;
        bool measured = measure(snapshot, ql_ledger_key(ledger), &steady, error);
        ql_ledger_unlock(ledger);
        if (!measured)
            return false;
        /* Until their digests are in the ledger, old rotations would be called unsealed. */
        if (may_wait && snapshot->adopting->len > 0) {
            may_wait = ql_plan_await(snapshot->dir, snapshot->adopting);
            steady = false;
        }
    }
    return true;
}

QlEvidence *ql_snapshot_take(const char *dir, const char *challenge, const char *const *search_dirs,
                             gint64 *time, GError **error)
{
    if (challenge && strlen(challenge) >= QL_CHALLENGE_SIZE) {
        ql_fail(error, QL_ERROR_USAGE, "the challenge is too long; use at most %d bytes",
                QL_CHALLENGE_SIZE - 1);
        return NULL;
    }
    g_autoptr(QlDir) state = ql_dir_open(dir, error);
    g_autoptr(QlEvidence) evidence = state ? ql_evidence_open(dir, error) : NULL;
    if (!evidence)
        return NULL;
    evidence->catalog = ql_catalog_new();
    g_autoptr(GPtrArray) open_slots = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) adopting = g_array_new(FALSE, FALSE, sizeof(QlId));
    Snapshot snapshot = {evidence, state, challenge, search_dirs, open_slots, adopting};
    if (!ql_evidence_read_opens(evidence, add_name, evidence->catalog, error) ||
        !measure_when_steady(&snapshot, error))
        return NULL;
    ql_snapshot_sync(evidence, state, open_slots);
    *time = snapshot.time;
    return g_steal_pointer(&evidence);
}

bool ql_snapshot_is_overtaken(const QlEvidence *evidence)
{
    for (guint i = 0; i < evidence->files->len; i++)
        if (ql_listed_has_moved(evidence->files->pdata[i]))
            return true;
    return false;
}
