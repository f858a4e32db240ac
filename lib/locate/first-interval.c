#include "locate/first-interval.h"

#include "crypto/secret.h"
#include "prove/interval.h"
#include "prove/tag-file.h"

#define MOST_LENGTH ((size_t)2048)
#define MOST_FILES 4096
#define TRY_COST 256

struct QlFirstIntervals {
    QlWork *work;
    GHashTable *starts; /* QlCandidate to GBytes */
    const QlRun *run;   /* the last that was asked about */
    QlTagFile *tag_file;
    QlTagged tagged;
};

QlFirstIntervals *ql_first_intervals_new(QlWork *work)
{
    QlFirstIntervals *intervals = g_new(QlFirstIntervals, 1);
    *intervals = (QlFirstIntervals){
        work, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref)};
    return intervals;
}

void ql_first_intervals_free(QlFirstIntervals *intervals)
{
    g_clear_pointer(&intervals->tag_file, ql_tag_file_free);
    g_hash_table_unref(intervals->starts);
    g_free(intervals);
}

/* Empty once too many are kept. */
static QlSpan start_of(QlFirstIntervals *intervals, const QlCandidate *candidate)
{
    GBytes *start = g_hash_table_lookup(intervals->starts, candidate);
    if (!start && g_hash_table_size(intervals->starts) < MOST_FILES) {
        g_autoptr(QlReader) reader = ql_source_open(candidate->source, NULL);
        QlSpan text = ql_reader_peek(reader, MOST_LENGTH);
        g_hash_table_insert(intervals->starts, (gpointer)candidate,
                            start = g_bytes_new(text.data, text.length));
    }
    return ql_span_of_bytes(start);
}

bool ql_first_intervals_differ(QlFirstIntervals *intervals, const QlRun *run,
                               const QlCandidate *candidate)
{
    const QlListedChain *chain = run->claim.chains->len > 0 ? ql_run_chain(run, 0) : NULL;
    if (!chain || chain->offset > 0 || chain->layout != QL_LAYOUT_DETACHED)
        return false;
    if (intervals->run != run) {
        intervals->run = run;
        g_clear_pointer(&intervals->tag_file, ql_tag_file_free);
        intervals->tag_file = ql_tag_file_new(intervals->work, chain, 0);
        ql_tag_file_next(intervals->tag_file, &intervals->tagged);
    }
    const QlMark *mark = &intervals->tagged.mark;
    if (!intervals->tagged.has_mark || mark->since != 1 || mark->length > MOST_LENGTH)
        return false;
    QlSpan text = start_of(intervals, candidate);
    if (text.length < mark->length ||
        !ql_credit_spend(&intervals->work->credit, TRY_COST + mark->length))
        return false;
    QlBlock state;
    ql_state_derive(&chain->seed, QL_USE_NEXT, &state);
    QlIntervalResult result = ql_interval_check(chain, mark, ql_span(text.data, mark->length),
                                                intervals->tagged.tags, &state);
    ql_secret_wipe(&state, sizeof state);
    return result == QL_INTERVAL_BAD;
}
