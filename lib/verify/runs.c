#include "verify/runs.h"

#include "verify/trail.h"

static bool is_cut(const QlListedChain *chain)
{
    return chain && chain->has_end && chain->end.cut != QL_NONE;
}

static bool goes_on_from(const QlListedChain *chain, const QlListedChain *before)
{
    if (!before || is_cut(before) || chain->offset == 0)
        return false;
    return before->has_end ? chain->offset == before->end.end : chain->offset >= before->offset;
}

/* The run that starts with what `before` carried, or NULL. */
static QlRun *start_carried(QlCase *audit_case, QlAuditedLog *log, const QlListedChain *before)
{
    if (!is_cut(before) || before->end.cut == 0 || before->end.kind != QL_MARK_CLOSE)
        return NULL;
    QlRun *run = ql_run_new(audit_case, log);
    run->carrier = before;
    run->start = (guint64)before->end.cut;
    run->is_expired = before->expired;
    return run;
}

static void drop_expired_part(QlRun *run)
{
    g_ptr_array_set_size(run->chains, 0);
    run->entries = run->bytes = 0;
    run->carrier = NULL;
    run->after_expired = true;
}

static void find_anchor(QlCase *audit_case, QlRun *run)
{
    if (run->carrier) {
        run->has_anchor = true;
        run->anchor = run->carrier->end.lead;
        return;
    }
    for (guint i = 0; i < run->chains->len && !run->has_anchor; i++) {
        const QlListedChain *chain = ql_run_chain(run, i);
        run->has_anchor = ql_chain_lead(audit_case, chain, &run->anchor);
        run->anchor_offset = chain->offset;
    }
}

void ql_runs_build(QlCase *audit_case, QlAuditedLog *log)
{
    if (log->runs)
        return;
    QlRun *run = NULL;
    const QlListedChain *before = NULL;
    for (guint i = 0; i < log->chains->len; i++) {
        QlListedChain *chain = log->chains->pdata[i];
        if (!goes_on_from(chain, before)) {
            run = start_carried(audit_case, log, before);
            if (!run || chain->offset < run->start)
                run = ql_run_new(audit_case, log);
        }
        if (!chain->expired && (before ? before->expired : audit_case->is_pruned))
            drop_expired_part(run);
        run->after_expired |= !before && audit_case->is_pruned;
        run->is_expired = chain->expired;
        ql_run_add(run, chain);
        before = chain;
    }
    start_carried(audit_case, log, before);
    if (!log->runs)
        log->runs = g_ptr_array_new();
    for (guint i = 0; i < log->runs->len; i++)
        find_anchor(audit_case, log->runs->pdata[i]);
}

bool ql_run_needs_file(const QlRun *run)
{
    const QlMark *end = ql_run_end(run);
    guint64 elsewhere = end ? MAX(end->pending, (guint64)MAX(end->cut, 0)) : 0;
    return run->carrier || run->bytes > elsewhere || (!end && run->has_anchor);
}

QlRun *ql_run_after(const QlRun *run)
{
    QlRun *next = run->next;
    while (next && !ql_run_is_audited(next))
        next = next->next;
    return next;
}

static void take_over(QlRun *run, QlRun *later)
{
    for (guint i = 0; i < later->chains->len; i++)
        ql_run_add(run, ql_run_chain(later, i));
    run->file->run = run;
    run->next = later->next;
    later->file = NULL;
    later->is_merged = true;
}

void ql_runs_merge(QlAuditedLog *log)
{
    for (QlRun *run = log->runs->len > 0 ? log->runs->pdata[0] : NULL; run; run = run->next)
        while (run->file && run->next && run->next->file == run->file)
            take_over(run, run->next);
}

static void free_runs(gpointer runs)
{
    g_ptr_array_unref(runs);
}

static void list_anchors(QlCase *audit_case, QlAuditedLog *log)
{
    ql_runs_build(audit_case, log);
    for (guint i = 0; i < log->runs->len; i++) {
        QlRun *run = log->runs->pdata[i];
        if (!run->has_anchor || run->anchor_offset > 0 || run->is_expired)
            continue;
        GPtrArray *runs =
            g_hash_table_lookup(audit_case->runs_by_anchor, GUINT_TO_POINTER(run->anchor));
        if (!runs) {
            runs = g_ptr_array_new();
            g_hash_table_insert(audit_case->runs_by_anchor, GUINT_TO_POINTER(run->anchor), runs);
        }
        /* One for each log is enough. */
        if (runs->len == 0 || ((QlRun *)runs->pdata[runs->len - 1])->log != log)
            g_ptr_array_add(runs, run);
    }
}

QlRun *ql_run_starting_with(QlCase *audit_case, guint32 fingerprint, const QlAuditedLog *except)
{
    if (!audit_case->runs_by_anchor) {
        audit_case->runs_by_anchor = g_hash_table_new_full(NULL, NULL, NULL, free_runs);
        for (guint i = 0; i < audit_case->logs->len; i++)
            list_anchors(audit_case, audit_case->logs->pdata[i]);
    }
    const GPtrArray *runs =
        g_hash_table_lookup(audit_case->runs_by_anchor, GUINT_TO_POINTER(fingerprint));
    for (guint i = 0; runs && i < runs->len; i++)
        if (((QlRun *)runs->pdata[i])->log != except)
            return runs->pdata[i];
    return NULL;
}
