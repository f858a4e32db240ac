#include "explain/interval-starts.h"

#include "prove/tag-file.h"

#define INTERVAL_COST 256
#define MOST_STARTS ((guint)1 << 19)

static int compare(const QlIntervalStart *start, guint32 fingerprint, guint chain, gint64 position)
{
    if (start->fingerprint != fingerprint)
        return start->fingerprint < fingerprint ? -1 : 1;
    if (start->chain != chain)
        return start->chain < chain ? -1 : 1;
    return (start->position > position) - (start->position < position);
}

static gint in_order(gconstpointer a, gconstpointer b)
{
    const QlIntervalStart *other = b;
    return compare(a, other->fingerprint, other->chain, other->position);
}

static void add_tag_file(GArray *starts, QlWork *work, const QlListedChain *chain, guint number)
{
    g_autoptr(QlTagFile) tag_file = ql_tag_file_new(work, chain, 0);
    for (QlTagged tagged; starts->len < MOST_STARTS && ql_tag_file_next(tag_file, &tagged);) {
        if (!ql_credit_spend(&work->credit, tagged.tags.length + INTERVAL_COST))
            return;
        if (!tagged.has_mark || tagged.mark.lines == 0 || tagged.offset > G_MAXUINT32)
            continue;
        QlIntervalStart start = {tagged.mark.first, number, (guint32)tagged.mark.since,
                                 (guint32)tagged.offset};
        g_array_append_val(starts, start);
    }
}

GArray *ql_interval_starts_new(QlWork *work, const GPtrArray *chains, guint first)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(QlIntervalStart));
    for (guint i = first; i < chains->len && starts->len < MOST_STARTS; i++) {
        const QlListedChain *chain = chains->pdata[i];
        QlIntervalStart opening = {chain->entry_lead, i};
        if (chain->layout == QL_LAYOUT_INLINE)
            g_array_append_val(starts, opening);
        else
            add_tag_file(starts, work, chain, i);
    }
    g_array_sort(starts, in_order);
    return starts;
}

const QlIntervalStart *ql_interval_starts_find(const GArray *starts, guint32 fingerprint,
                                               guint chain, gint64 position)
{
    guint low = 0;
    for (guint high = starts->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (compare(&g_array_index(starts, QlIntervalStart, middle), fingerprint, chain, position) >
            0)
            high = middle;
        else
            low = middle + 1;
    }
    const QlIntervalStart *found =
        low < starts->len ? &g_array_index(starts, QlIntervalStart, low) : NULL;
    return found && found->fingerprint == fingerprint ? found : NULL;
}
