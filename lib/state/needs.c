#include "state/needs.h"

#include "format/clock.h"
#include "state/runs.h"

/* A fall of the clock may be the wrong time and not the return from one, so a volume whose own time
 * could be true is kept by that. */
static bool is_recent(const QlLedgerIndex *index, const QlIndexedVolume *volume, gint64 before)
{
    gint64 opened = ql_timeline_at(index->timeline, &volume->opened, QL_LANE_ALL);
    if (volume->time <= ql_clock_now())
        opened = MAX(opened, volume->time);
    return opened + QL_PRUNE_SECONDS > before;
}

/* The last volume is the one being written. */
static guint64 find_first_recent(const QlLedgerIndex *index, gint64 before)
{
    for (guint i = 0; i < index->volumes->len; i++) {
        const QlIndexedVolume *volume = &g_array_index(index->volumes, QlIndexedVolume, i);
        if (i + 1 == index->volumes->len || is_recent(index, volume, before))
            return volume->number;
    }
    return 0;
}

/* A verifier trusts a chain's later records only if no volume before them is pruned. */
static void need_chain(QlNeeds *needs, QlIndexedChain *chain)
{
    g_hash_table_add(needs->tags, chain);
    for (guint64 volume = chain->first_volume;
         volume <= chain->last_volume && volume < needs->first_recent; volume++)
        g_hash_table_add(needs->volumes, GSIZE_TO_POINTER(volume));
}

static bool has_own_file(const QlIndexedLog *log)
{
    for (guint i = 0; i < log->files->len; i++)
        if (g_str_equal(((QlListed *)log->files->pdata[i])->path, log->name))
            return true;
    return false;
}

/* The last close lets an audit see whether the log's file has moved on. */
static void need_last_chain(QlNeeds *needs, const QlIndexedLog *log)
{
    QlIndexedChain *last = log->chains->pdata[log->chains->len - 1];
    if (has_own_file(log) || (last->has_end && !last->is_ended))
        need_chain(needs, last);
}

static GPtrArray *logs_with_old_chains(const QlLedgerIndex *index, guint64 first_recent)
{
    GPtrArray *logs = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, index->logs);
    for (gpointer log; g_hash_table_iter_next(&each, NULL, &log);) {
        const GPtrArray *chains = ((QlIndexedLog *)log)->chains;
        if (chains->len > 0 && ((QlIndexedChain *)chains->pdata[0])->first_volume < first_recent)
            g_ptr_array_add(logs, log);
    }
    return logs;
}

static void need_text_on_disk(QlNeeds *needs, const QlEvidence *snapshot, const GPtrArray *logs)
{
    g_autoptr(GPtrArray) runs = ql_host_runs_new(snapshot, logs);
    g_hash_table_unref(ql_runs_find_files(runs));
    for (guint i = 0; i < runs->len; i++) {
        const QlHostRun *run = runs->pdata[i];
        for (guint k = 0; run->files->len > 0 && k < run->chains->len; k++)
            need_chain(needs, run->chains->pdata[k]);
    }
}

QlNeeds *ql_needs_new(const QlLedgerIndex *index, const QlEvidence *snapshot, gint64 before)
{
    QlNeeds *needs = g_new(QlNeeds, 1);
    *needs = (QlNeeds){find_first_recent(index, before), g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL)};
    g_autoptr(GPtrArray) logs = logs_with_old_chains(index, needs->first_recent);
    need_text_on_disk(needs, snapshot, logs);
    for (guint i = 0; i < logs->len; i++)
        need_last_chain(needs, logs->pdata[i]);
    /* Or an audit would forget that a daemon has stopped. */
    g_hash_table_add(needs->volumes, GSIZE_TO_POINTER(index->daemon_volume));
    return needs;
}

void ql_needs_free(QlNeeds *needs)
{
    g_hash_table_unref(needs->volumes);
    g_hash_table_unref(needs->tags);
    g_free(needs);
}

bool ql_needs_volume(const QlNeeds *needs, guint64 volume)
{
    return volume >= needs->first_recent ||
           g_hash_table_contains(needs->volumes, GSIZE_TO_POINTER(volume));
}

bool ql_needs_tags(const QlNeeds *needs, const QlIndexedChain *chain)
{
    return chain->first_volume >= needs->first_recent || g_hash_table_contains(needs->tags, chain);
}

bool ql_needs_slot(const QlNeeds *needs, const QlIndexedLog *log)
{
    for (guint i = 0; i < log->chains->len; i++)
        if (ql_needs_volume(needs, ((QlIndexedChain *)log->chains->pdata[i])->first_volume))
            return true;
    return has_own_file(log);
}
