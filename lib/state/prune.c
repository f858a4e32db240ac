/* Removes the bodies of old volumes, and what only they refer to. */
#include "format/clock.h"
#include "format/entry.h"
#include "format/timeline.h"
#include "state/view.h"

#include <sys/file.h>

typedef struct {
    guint64 number;
    gint64 time;
    QlStamp opened;
    GArray *chains; /* of QlId */
} Volume;

typedef struct {
    const QlDir *dir;
    QlTimeline *timeline;
    GArray *volumes;
    QlPruned totals;
} Pruning;

static void clear_volume(gpointer volume)
{
    g_array_unref(((Volume *)volume)->chains);
}

static void add_record(const QlRecord *record, gpointer data)
{
    Pruning *pruning = data;
    GArray *volumes = pruning->volumes;
    QlStamp stamp = ql_timeline_add(pruning->timeline, record->time, false);
    if (record->kind == QL_RECORD_VOLUME) {
        Volume volume = {record->volume, record->time, stamp,
                         g_array_new(FALSE, FALSE, sizeof(QlId))};
        g_array_append_val(volumes, volume);
    } else if (record->kind == QL_RECORD_OPEN && volumes->len > 0) {
        g_array_append_val(g_array_index(volumes, Volume, volumes->len - 1).chains, record->chain);
    }
}

static bool remove_file(Pruning *pruning, const char *folder, const char *name)
{
    g_auto(QlFd) fd = ql_dir_file(pruning->dir, folder, name, O_RDONLY);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return errno == ENOENT;
    pruning->totals.bytes += (guint64)status.st_size;
    return ql_dir_remove(pruning->dir, folder, name);
}

/* The tag files go first, so that a prune that is cut short can be run again. */
static bool prune_volume(Pruning *pruning, const Volume *volume)
{
    for (guint i = 0; i < volume->chains->len; i++, pruning->totals.chains++)
        if (!remove_file(pruning, QL_DIR_CHAINS,
                         ql_id_text(&g_array_index(volume->chains, QlId, i)).text))
            return false;
    g_auto(QlFd) fd =
        ql_dir_file(pruning->dir, QL_DIR_LEDGER, ql_volume_name(volume->number).text, O_RDWR);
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

static void prune_slot(Pruning *pruning, const char *name, guint64 last_pruned)
{
    g_autoptr(QlView) first = ql_view_new(pruning->dir, name, false);
    if (!first || ql_slot_is_open(first->header) || first->header->volume > last_pruned)
        return;
    g_auto(QlFd) fd = ql_dir_file(pruning->dir, QL_DIR_LOGS, name, O_RDONLY);
    if (fd < 0 || !ql_lock_wait(fd, LOCK_EX, 0))
        return;
    g_autoptr(QlView) view = ql_view_new(pruning->dir, name, false);
    if (view && ql_id_equal(&view->header->chain, &first->header->chain))
        remove_file(pruning, QL_DIR_LOGS, name);
}

/* A fall of the clock may be the wrong time and not the return from one, so a volume whose own time
 * could be true is kept by that. */
static bool is_needed(const Pruning *pruning, const Volume *volume, gint64 before)
{
    gint64 opened = ql_timeline_at(pruning->timeline, &volume->opened, QL_LANE_ALL);
    if (volume->time <= ql_clock_now())
        opened = MAX(opened, volume->time);
    return opened + QL_PRUNE_SECONDS > before;
}

static bool prune(Pruning *pruning, gint64 before, GError **error)
{
    guint64 last_pruned = 0;
    /* The last volume is the one being written. */
    for (guint i = 0; i + 1 < pruning->volumes->len; i++) {
        const Volume *volume = &g_array_index(pruning->volumes, Volume, i);
        if (is_needed(pruning, volume, before))
            break;
        if (!prune_volume(pruning, volume))
            return ql_fail_errno(error, "cannot prune the ledger in %s", pruning->dir->path);
        last_pruned = volume->number;
    }
    g_autoptr(GPtrArray) names = ql_view_names(pruning->dir, error);
    for (guint i = 0; names && last_pruned > 0 && i < names->len; i++)
        prune_slot(pruning, names->pdata[i], last_pruned);
    return names != NULL;
}

QlPruned *ql_state_prune(const char *dir, gint64 before, GError **error)
{
    if (before > ql_clock_now()) {
        ql_fail(error, QL_ERROR_USAGE,
                "that time is in the future, so evidence that is still needed would go; give the "
                "start of the longest window that you audit");
        return NULL;
    }
    g_autoptr(QlDir) state = ql_dir_open(dir, error);
    g_autoptr(QlEvidence) evidence = state ? ql_evidence_open(dir, error) : NULL;
    g_autoptr(QlTimeline) timeline = ql_timeline_new();
    g_autoptr(GArray) volumes = g_array_new(FALSE, FALSE, sizeof(Volume));
    g_array_set_clear_func(volumes, clear_volume);
    Pruning pruning = {state, timeline, volumes};
    if (!evidence || !ql_evidence_skim(evidence, 1, add_record, &pruning, error) ||
        !prune(&pruning, before, error))
        return NULL;
    return g_memdup2(&pruning.totals, sizeof pruning.totals);
}
