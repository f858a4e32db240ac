#include "explain/log-history.h"

#include "explain/timeline.h"

typedef struct {
    guint64 entries;
    bool is_end_proven;
} Tally;

struct QlRunHistory {
    GArray *stretches; /* of QlStretch */
    Tally *tallies;    /* one for each chain of the run */
    gint64 grain;      /* a shorter silence between entries is not kept */
};

QlRunHistory *ql_run_history_new(const QlRun *run, gint64 end)
{
    const GPtrArray *chains = run->claim.log->chains;
    gint64 first = QL_TIME_MAX;
    gint64 last = MAX(end, 0);
    for (guint i = 0; i < chains->len; i++) {
        const QlListedChain *chain = chains->pdata[i];
        first = chain->expired ? first : MIN(first, chain->opened);
        last = MAX(last, chain->opened);
    }
    QlRunHistory *history = g_new(QlRunHistory, 1);
    *history =
        (QlRunHistory){g_array_new(FALSE, FALSE, sizeof(QlStretch)),
                       g_new0(Tally, run->claim.chains->len), ql_stretch_grain(last - first)};
    return history;
}

void ql_run_history_free(QlRunHistory *history)
{
    g_array_unref(history->stretches);
    g_free(history->tallies);
    g_free(history);
}

void ql_run_history_add_entries(QlRunHistory *history, const QlPassAt *at, guint64 count)
{
    history->tallies[at->spot.chain].entries += count;
}

void ql_run_history_add_interval(QlRunHistory *history, const QlPassAt *at, const QlMark *mark)
{
    gint64 since = at->spot.time;
    if (mark->lines > 0) {
        ql_stretch_add(history->stretches, (QlStretch){QL_STRETCH_SILENT, since, mark->began}, 0);
        ql_stretch_add(history->stretches, (QlStretch){QL_STRETCH_SEALED, mark->began, mark->ended},
                       history->grain);
        since = mark->ended;
    }
    /* Entries that were lost may lie before the end that a recovery made. */
    if (mark->kind == QL_MARK_CHECKPOINT || mark->doubt == QL_NONE)
        ql_stretch_add(history->stretches, (QlStretch){QL_STRETCH_SILENT, since, mark->time}, 0);
    history->tallies[at->spot.chain].is_end_proven = mark->kind != QL_MARK_CHECKPOINT;
}

static guint first_pause_after(const GArray *pauses, gint64 time)
{
    guint low = 0;
    for (guint high = pauses->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(pauses, QlStretch, middle).to > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A silence says something of the log only while a writer ran. */
static void add_stretch(QlLogHistory *log, QlStretch stretch)
{
    GArray *timeline = log->result->timeline;
    const GArray *pauses = log->pauses;
    for (guint i = first_pause_after(pauses, stretch.from);
         stretch.kind == QL_STRETCH_SILENT && i < pauses->len; i++) {
        QlStretch pause = g_array_index(pauses, QlStretch, i);
        if (pause.from >= stretch.to)
            break;
        ql_stretch_add(timeline, (QlStretch){QL_STRETCH_SILENT, stretch.from, pause.from}, 0);
        pause.from = MAX(pause.from, stretch.from);
        stretch.from = pause.to = MIN(pause.to, stretch.to);
        ql_stretch_add(timeline, pause, 0);
    }
    ql_stretch_add(timeline, stretch, 0);
}

/* Only a whole ledger shows that the log had no chain for a while. */
static void add_time_until(QlLogHistory *log, gint64 time)
{
    if (log->is_ledger_whole && log->closed > 0 && time > log->closed)
        add_stretch(log, (QlStretch){log->follows_stop ? QL_STRETCH_STOPPED : QL_STRETCH_SILENT,
                                     log->closed, time});
}

/* It has an allowance of its own, so that detail never changes a verdict. */
static bool is_end_authentic(QlWork *work, const QlListedChain *chain)
{
    QlCredit credit = QL_CREDIT_START;
    g_autoptr(QlChainKeys) keys = ql_chain_keys_new(work, chain, &credit);
    return chain->has_end && ql_chain_keys_authenticate(keys, &chain->end);
}

static void add_chain(QlLogHistory *log, const QlRun *run, const QlListedChain *chain, Tally tally)
{
    add_time_until(log, chain->opened);
    if (log->follows_stop)
        add_stretch(log, (QlStretch){QL_STRETCH_RESTART, chain->opened});
    bool is_proven = tally.is_end_proven || is_end_authentic(log->work, chain);
    bool is_closed = is_proven && chain->end.kind == QL_MARK_CLOSE;
    const char *unclosed = is_proven ? "open" : "unproven";
    const char *ending = is_closed ? chain->end.why : unclosed;
    ql_result_add_chain(
        log->result,
        (QlChainResult){.id = ql_id_text(&chain->id).text,
                        .ending = ending,
                        .file = ql_run_file(run) ? ql_run_file(run)->listed->path : NULL,
                        .opened = chain->opened,
                        .ended = is_proven ? chain->end.time : QL_NO_TIME,
                        .entries = tally.entries});
    log->closed = is_closed && chain->end.doubt == QL_NONE ? chain->end.time : 0;
    log->follows_stop =
        chain->lost || g_str_equal(ending, "stop") || g_str_equal(ending, "recovered");
}

void ql_log_history_add(QlLogHistory *log, const QlRun *run, const QlRunHistory *history)
{
    for (guint i = 0; i < run->claim.chains->len; i++)
        add_chain(log, run, ql_run_chain(run, i), history ? history->tallies[i] : (Tally){0});
    for (guint i = 0; history && i < history->stretches->len; i++)
        add_stretch(log, g_array_index(history->stretches, QlStretch, i));
}

void ql_log_history_end(QlLogHistory *log, gint64 time)
{
    add_time_until(log, time);
}
