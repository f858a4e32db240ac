#include "locate/runs.h"

#include "prove/tag-file.h"

QlRun *ql_run_new(const QlListedLog *log)
{
    QlRun *run = g_new(QlRun, 1);
    *run = (QlRun){{log, g_ptr_array_new()}};
    return run;
}

void ql_run_free(QlRun *run)
{
    g_ptr_array_unref(run->claim.chains);
    g_free(run);
}

void ql_run_add(QlRun *run, const QlListedChain *chain)
{
    if (run->claim.chains->len == 0)
        run->start = chain->offset;
    g_ptr_array_add(run->claim.chains, (gpointer)chain);
    run->entries += chain->end.entries;
    run->bytes = MIN(run->bytes + chain->end.bytes, QL_NUMBER_MAX);
}

bool ql_chain_first_line(QlWork *work, const QlListedChain *chain, guint32 *first)
{
    if (chain->layout == QL_LAYOUT_INLINE) {
        *first = chain->entry_lead;
        return true;
    }
    QlTagged tagged = {.has_mark = chain->has_end, .mark = chain->end};
    if (!chain->has_end || chain->end.since > 1) {
        g_autoptr(QlTagFile) tag_file = ql_tag_file_new(work, chain, 0);
        ql_tag_file_next(tag_file, &tagged);
    }
    *first = tagged.mark.first;
    return tagged.has_mark && tagged.mark.since == 1 && tagged.mark.lines > 0;
}

static void find_first_line(QlWork *work, QlRun *run)
{
    if (run->claim.carrier) {
        run->has_first = true;
        run->first = run->claim.carrier->end.lead;
    }
    for (guint i = 0; i < run->claim.chains->len && !run->has_first; i++) {
        run->has_first = ql_chain_first_line(work, ql_run_chain(run, i), &run->first);
        run->first_offset = ql_run_chain(run, i)->offset;
    }
}

static bool is_cut(const QlListedChain *chain)
{
    return chain->has_end && chain->end.cut != QL_NONE;
}

typedef struct {
    const QlListedLog *log;
    GPtrArray *runs;
    GHashTable *by_end; /* the latest run that ends at each offset */
    QlRun *last;
} Grouping;

static QlRun *add_run(Grouping *grouping)
{
    g_ptr_array_add(grouping->runs, grouping->last = ql_run_new(grouping->log));
    return grouping->last;
}

/* Adds the run that starts with what the last chain has carried, if it has. */
static void add_carried(Grouping *grouping)
{
    const QlListedChain *before = grouping->last ? ql_run_last(grouping->last) : NULL;
    if (!before || !is_cut(before) || before->end.cut == 0 || before->end.kind != QL_MARK_CLOSE)
        return;
    QlRun *run = add_run(grouping);
    run->claim.carrier = before;
    run->start = (guint64)before->end.cut;
}

static bool goes_on_with(const QlListedChain *chain, const QlRun *run)
{
    const QlListedChain *before = run ? ql_last_chain(run->claim.chains) : NULL;
    if (!run || chain->offset == 0 || (before && is_cut(before)))
        return false;
    if (!before)
        return chain->offset >= run->start;
    return before->has_end ? chain->offset == before->end.end : chain->offset >= before->offset;
}

/* A log returns to an earlier file when that file's disk has been absent for a while. */
static void add_chain(Grouping *grouping, const QlListedChain *chain)
{
    add_carried(grouping);
    QlRun *earlier = g_hash_table_lookup(grouping->by_end, &chain->offset);
    if (!goes_on_with(chain, grouping->last))
        grouping->last = goes_on_with(chain, earlier) ? earlier : add_run(grouping);
    ql_run_add(grouping->last, chain);
    if (chain->has_end)
        g_hash_table_replace(grouping->by_end, (gpointer)&chain->end.end, grouping->last);
}

static gint by_last_chain(gconstpointer a, gconstpointer b)
{
    const QlRun *one = *(QlRun *const *)a;
    const QlRun *other = *(QlRun *const *)b;
    guint64 rank = 2 * (guint64)ql_run_last(one)->index + (one->claim.chains->len == 0);
    guint64 other_rank = 2 * (guint64)ql_run_last(other)->index + (other->claim.chains->len == 0);
    return (rank > other_rank) - (rank < other_rank);
}

static void link_runs(const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        ((QlRun *)runs->pdata[i])->next = i + 1 < runs->len ? runs->pdata[i + 1] : NULL;
}

GPtrArray *ql_runs_new(QlWork *work, const QlListedLog *log)
{
    g_autoptr(GHashTable) by_end = g_hash_table_new(g_int64_hash, g_int64_equal);
    Grouping grouping = {log, g_ptr_array_new_with_free_func((GDestroyNotify)ql_run_free), by_end};
    for (guint i = 0; i < log->chains->len; i++)
        add_chain(&grouping, log->chains->pdata[i]);
    add_carried(&grouping);
    g_ptr_array_sort(grouping.runs, by_last_chain);
    link_runs(grouping.runs);
    for (guint i = 0; i < grouping.runs->len; i++)
        find_first_line(work, grouping.runs->pdata[i]);
    return grouping.runs;
}

void ql_runs_merge(GPtrArray *runs)
{
    gsize count;
    g_autofree QlRun **all = (QlRun **)g_ptr_array_steal(runs, &count);
    for (gsize i = 0; i < count; i++) {
        QlRun *before = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
        if (!before || !ql_run_file(before) || ql_run_file(before) != ql_run_file(all[i])) {
            g_ptr_array_add(runs, all[i]);
            continue;
        }
        for (guint k = 0; k < all[i]->claim.chains->len; k++)
            ql_run_add(before, ql_run_chain(all[i], k));
        ql_run_free(all[i]);
    }
    link_runs(runs);
}

void ql_run_drop_expired(QlRun *run)
{
    g_autoptr(GPtrArray) chains = run->claim.chains;
    run->claim.chains = g_ptr_array_new();
    run->entries = run->bytes = 0;
    if (run->claim.carrier && run->claim.carrier->expired)
        run->claim.carrier = NULL;
    for (guint i = 0; i < chains->len; i++)
        if (!((QlListedChain *)chains->pdata[i])->expired)
            ql_run_add(run, chains->pdata[i]);
}

bool ql_run_needs_file(const QlRun *run)
{
    const QlMark *end = ql_last_end(run->claim.chains);
    guint64 elsewhere = end ? MAX(end->pending, (guint64)MAX(end->cut, 0)) : 0;
    guint64 bytes = 0;
    for (guint i = 0; i < run->claim.chains->len; i++)
        if (!ql_run_chain(run, i)->expired)
            bytes = MIN(bytes + ql_run_chain(run, i)->end.bytes, QL_NUMBER_MAX);
    return (run->claim.carrier && !run->claim.carrier->expired) || bytes > elsewhere ||
           (!end && run->has_first && !ql_run_has_expired(run));
}
