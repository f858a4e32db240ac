#include "verify/trace.h"

/* Bounds the stretches of a log, however many intervals it has. */
#define MOST_SILENCES 500

typedef struct {
    guint64 entries;
    bool is_end_proven;
} Tally;

struct QlTrace {
    GArray *stretches; /* of QlStretch */
    Tally *tallies;    /* one for each chain of the run */
    gint64 grain;      /* a shorter silence between entries is not kept */
};

gint64 ql_stretch_grain(gint64 length)
{
    return MAX(length / MOST_SILENCES, QL_BEAT_SECONDS);
}

static gint64 grain_of(const QlCase *audit_case, const QlAuditedLog *log)
{
    gint64 first = QL_TIME_MAX;
    gint64 last = MAX(audit_case->report->time, 0);
    for (guint i = 0; i < log->chains->len; i++) {
        const QlListedChain *chain = log->chains->pdata[i];
        if (chain->expired)
            continue;
        first = MIN(first, chain->opened);
        last = MAX(last, chain->opened);
    }
    return ql_stretch_grain(last - first);
}

QlTrace *ql_trace_new(const QlCase *audit_case, const QlRun *run)
{
    QlTrace *trace = g_new(QlTrace, 1);
    *trace = (QlTrace){g_array_new(FALSE, FALSE, sizeof(QlStretch)),
                       g_new0(Tally, run->chains->len), grain_of(audit_case, run->log)};
    return trace;
}

void ql_trace_free(QlTrace *trace)
{
    g_array_unref(trace->stretches);
    g_free(trace->tallies);
    g_free(trace);
}

/* The stretch `back` from the end, if it is of that kind and ends at that time. */
static QlStretch *ending_at(GArray *stretches, guint back, QlStretchKind kind, gint64 time)
{
    if (stretches->len < back)
        return NULL;
    QlStretch *stretch = &g_array_index(stretches, QlStretch, stretches->len - back);
    return stretch->kind == kind && stretch->to == time ? stretch : NULL;
}

/* A clock that went back makes `to` the earlier. Entries are then shown at their first's time. */
void ql_stretch_add(GArray *stretches, QlStretch next, gint64 grain)
{
    if (next.kind == QL_STRETCH_SILENT && (next.from <= 0 || next.to <= next.from))
        return;
    next.to = MAX(next.from, next.to);
    const QlStretch *gap = ending_at(stretches, 1, QL_STRETCH_SILENT, next.from);
    if (next.kind == QL_STRETCH_SEALED && gap && gap->to - gap->from < grain &&
        ending_at(stretches, 2, QL_STRETCH_SEALED, gap->from)) {
        next.from = gap->from;
        g_array_set_size(stretches, stretches->len - 1);
    }
    QlStretch *last = ending_at(stretches, 1, next.kind, next.from);
    if (last)
        last->to = next.to;
    else
        g_array_append_val(stretches, next);
}

static void free_chain_result(gpointer data)
{
    QlChainResult *chain = data;
    g_free((char *)chain->id);
    g_free((char *)chain->ending);
    g_free((char *)chain->file);
    g_free(chain);
}

void ql_result_start_detail(QlLogResult *result)
{
    result->timeline = g_array_new(FALSE, FALSE, sizeof(QlStretch));
    result->chain_results = g_ptr_array_new_with_free_func(free_chain_result);
}

void ql_result_add_chain(QlLogResult *result, QlChainResult chain)
{
    chain.id = g_strdup(chain.id);
    chain.ending = g_strdup(chain.ending);
    chain.file = g_strdup(chain.file);
    g_ptr_array_add(result->chain_results, g_memdup2(&chain, sizeof chain));
}

void ql_trace_entries(QlTrace *trace, guint chain, guint64 count)
{
    trace->tallies[chain].entries += count;
}

void ql_trace_interval(QlTrace *trace, guint chain, gint64 since, const QlMark *mark)
{
    if (mark->lines > 0) {
        ql_stretch_add(trace->stretches, (QlStretch){QL_STRETCH_SILENT, since, mark->began}, 0);
        ql_stretch_add(trace->stretches, (QlStretch){QL_STRETCH_SEALED, mark->began, mark->ended},
                       trace->grain);
        since = mark->ended;
    }
    /* Entries that were lost may lie before the end that a recovery made. */
    if (mark->kind == QL_MARK_CHECKPOINT || mark->doubt == QL_NONE)
        ql_stretch_add(trace->stretches, (QlStretch){QL_STRETCH_SILENT, since, mark->time}, 0);
    trace->tallies[chain].is_end_proven = mark->kind != QL_MARK_CHECKPOINT;
}

typedef struct {
    const QlCase *audit_case;
    QlLogResult *result;
    QlCredit credit; /* its own, so that detail never changes a verdict */
    bool follows_stop;
    gint64 closed; /* when the chain before ended with nothing in doubt, or 0 */
} Telling;

static bool is_end_proven(Telling *telling, const QlRun *run, guint index)
{
    if (run->trace && run->trace->tallies[index].is_end_proven)
        return true;
    g_autoptr(QlKeys) keys = ql_listed_chain_keys((QlCase *)telling->audit_case,
                                                  ql_run_chain(run, index), &telling->credit);
    return ql_listed_chain_end_is_authentic(ql_run_chain(run, index), keys);
}

/* Only a whole ledger shows that the log had no chain for a while. */
static void add_silence_until(Telling *telling, gint64 time)
{
    const QlCase *audit_case = telling->audit_case;
    if (audit_case->evidence && audit_case->common_verdict == QL_INTACT)
        ql_stretch_add(telling->result->timeline,
                       (QlStretch){QL_STRETCH_SILENT, telling->closed, time}, 0);
}

static void add_chain(Telling *telling, const QlRun *run, guint index)
{
    const QlListedChain *chain = ql_run_chain(run, index);
    add_silence_until(telling, chain->opened);
    if (telling->follows_stop)
        ql_stretch_add(telling->result->timeline, (QlStretch){QL_STRETCH_RESTART, chain->opened},
                       0);

    bool is_proven = is_end_proven(telling, run, index);
    bool is_closed = is_proven && chain->end.kind == QL_MARK_CLOSE;
    const char *unclosed = is_proven ? "open" : "unproven";
    const char *ending = is_closed ? chain->end.why : unclosed;
    ql_result_add_chain(
        telling->result,
        (QlChainResult){.id = ql_id_text(&chain->id).text,
                        .ending = ending,
                        .file = run->file ? run->file->listed->path : NULL,
                        .opened = chain->opened,
                        .ended = is_proven ? chain->end.time : QL_NO_TIME,
                        .entries = run->trace ? run->trace->tallies[index].entries : 0});

    telling->closed = is_closed && chain->end.doubt == QL_NONE ? chain->end.time : 0;
    telling->follows_stop =
        chain->lost || g_str_equal(ending, "stop") || g_str_equal(ending, "recovered");
}

void ql_trace_publish(const QlCase *audit_case, const QlAuditedLog *log, QlLogResult *result)
{
    ql_result_start_detail(result);
    Telling telling = {audit_case, result, QL_CREDIT_START};
    for (guint i = 0; i < log->runs->len; i++) {
        const QlRun *run = log->runs->pdata[i];
        if (!ql_run_is_audited(run))
            continue;
        for (guint k = 0; k < run->chains->len; k++)
            add_chain(&telling, run, k);
        if (run->trace)
            g_array_append_vals(result->timeline, run->trace->stretches->data,
                                run->trace->stretches->len);
    }
    add_silence_until(&telling, audit_case->report->time);
}
