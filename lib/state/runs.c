#include "state/runs.h"

#include "format/entry.h"

typedef struct {
    const QlEvidence *snapshot;
    GPtrArray *runs;
    const QlIndexedLog *log;
    guint first;       /* the log's first in `runs` */
    QlHostRun *latest; /* where the chain before left off */
} Grouping;

static void free_run(gpointer data)
{
    QlHostRun *run = data;
    g_ptr_array_unref(run->chains);
    g_array_unref(run->lines);
    g_ptr_array_unref(run->files);
    g_free(run);
}

static QlHostRun *add_run(Grouping *grouping)
{
    QlHostRun *run = g_new(QlHostRun, 1);
    *run = (QlHostRun){grouping->log, g_ptr_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(QlRunLine)), .files = g_ptr_array_new()};
    g_ptr_array_add(grouping->runs, run);
    return run;
}

/* For text that the chain adopted, or carried into the next file. */
static QlHostRun *add_run_from(Grouping *grouping, QlIndexedChain *chain, QlAdoptedText text)
{
    QlHostRun *run = add_run(grouping);
    g_ptr_array_add(run->chains, chain);
    g_array_append_val(run->lines, ((QlRunLine){0, text.first}));
    run->length = text.length;
    return run;
}

static bool read_first_checkpoint(const QlEvidence *snapshot, const QlIndexedChain *chain,
                                  QlMark *mark)
{
    g_autoptr(QlReader) reader = ql_evidence_tags(snapshot, &chain->id, NULL);
    if (!reader)
        return false;
    ql_reader_line(reader, QL_CONTROL_MAX);
    size_t size = ql_tag_record_size(chain->scheme);
    for (QlSpan tag;
         (tag = ql_reader_peek(reader, size)).length > 0 && tag.data[0] == QL_TAG_MARKER;)
        ql_reader_consume(reader, tag.length);
    return ql_mark_parse(ql_reader_line(reader, QL_MARK_MAX), mark);
}

static bool find_first_line(const QlEvidence *snapshot, const QlIndexedChain *chain, guint64 *key)
{
    if (chain->layout == QL_LAYOUT_INLINE) {
        *key = ql_run_key_of_chain(&chain->id);
        return true;
    }
    QlMark mark = chain->end;
    if ((!chain->has_end || mark.since > 1) && !read_first_checkpoint(snapshot, chain, &mark))
        return false;
    *key = mark.first;
    return mark.lines > 0;
}

static QlHostRun *run_ending_at(const Grouping *grouping, guint64 offset)
{
    for (guint i = grouping->runs->len; offset > 0 && i > grouping->first; i--) {
        QlHostRun *run = grouping->runs->pdata[i - 1];
        if (run->length == offset && !run->is_adopted)
            return run;
    }
    return NULL;
}

/* After a lost key, or text that is not sealed, a chain is most likely in the same file still. */
static bool may_follow_latest(const Grouping *grouping, const QlIndexedChain *chain)
{
    const GPtrArray *chains = grouping->log->chains;
    const QlIndexedChain *before = chain->number > 0 ? chains->pdata[chain->number - 1] : NULL;
    return chain->offset > 0 && before && grouping->latest &&
           (ql_id_equal(&chain->prev, &before->id) || ql_is_zero(&chain->prev, sizeof(QlId)));
}

static void add_chain(Grouping *grouping, QlIndexedChain *chain)
{
    QlHostRun *run = run_ending_at(grouping, chain->offset);
    bool needs_line = !run || run->lines->len == 0;
    if (!run)
        run = may_follow_latest(grouping, chain) ? grouping->latest : add_run(grouping);
    QlRunLine line = {chain->offset};
    if (needs_line && find_first_line(grouping->snapshot, chain, &line.key))
        g_array_append_val(run->lines, line);
    g_ptr_array_add(run->chains, chain);
    run->length = chain->has_end ? chain->end.end : QL_UNLIMITED;
    grouping->latest = run;

    const QlMark *end = &chain->end;
    if (end->kind == QL_MARK_CLOSE && end->cut > 0)
        grouping->latest =
            add_run_from(grouping, chain, (QlAdoptedText){(guint64)end->cut, end->lead});
    for (guint i = 0; chain->adopted && i < chain->adopted->len; i++)
        add_run_from(grouping, chain, g_array_index(chain->adopted, QlAdoptedText, i))->is_adopted =
            true;
}

GPtrArray *ql_host_runs_new(const QlEvidence *snapshot, const GPtrArray *logs)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(free_run);
    for (guint i = 0; i < logs->len; i++) {
        Grouping grouping = {snapshot, runs, logs->pdata[i], runs->len};
        for (guint k = 0; k < grouping.log->chains->len; k++)
            add_chain(&grouping, grouping.log->chains->pdata[k]);
    }
    return runs;
}
