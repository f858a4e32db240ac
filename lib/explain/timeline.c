#include "explain/timeline.h"

#include "format/bounds.h"

/* Bounds the stretches of a log, however many intervals it has. */
#define MOST_SILENCES 500

gint64 ql_stretch_grain(gint64 length)
{
    return MAX(length / MOST_SILENCES, QL_BEAT_SECONDS);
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
