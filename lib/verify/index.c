#include "verify/index.h"

#include "verify/trail.h"

#define LEG_COST 256
#define MOST_LANDMARKS ((guint)1 << 19)

static int compare(const QlLandmark *landmark, guint32 fingerprint, guint chain, gint64 position)
{
    if (landmark->fingerprint != fingerprint)
        return landmark->fingerprint < fingerprint ? -1 : 1;
    if (landmark->chain != chain)
        return landmark->chain < chain ? -1 : 1;
    return (landmark->position > position) - (landmark->position < position);
}

static gint in_order(gconstpointer a, gconstpointer b)
{
    const QlLandmark *other = b;
    return compare(a, other->fingerprint, other->chain, other->position);
}

static void add_trail(GArray *index, QlCase *audit_case, const QlListedChain *chain, guint number)
{
    g_autoptr(QlTrail) trail = ql_trail_new(audit_case, chain, 0);
    for (QlLeg leg; index->len < MOST_LANDMARKS && ql_trail_next(trail, &leg);) {
        if (!ql_credit_spend(&audit_case->credit, leg.tags.length + LEG_COST))
            return;
        if (!leg.has_mark || leg.mark.lines == 0 || leg.offset > G_MAXUINT32)
            continue;
        QlLandmark landmark = {leg.mark.first, number, (guint32)leg.mark.since,
                               (guint32)leg.offset};
        g_array_append_val(index, landmark);
    }
}

GArray *ql_index_new(QlCase *audit_case, const GPtrArray *chains, guint first)
{
    GArray *index = g_array_new(FALSE, FALSE, sizeof(QlLandmark));
    for (guint i = first; i < chains->len && index->len < MOST_LANDMARKS; i++) {
        const QlListedChain *chain = chains->pdata[i];
        QlLandmark opening = {chain->entry_lead, i};
        if (chain->layout == QL_LAYOUT_INLINE)
            g_array_append_val(index, opening);
        else
            add_trail(index, audit_case, chain, i);
    }
    g_array_sort(index, in_order);
    return index;
}

const QlLandmark *ql_index_find(const GArray *index, guint32 fingerprint, guint chain,
                                gint64 position)
{
    guint low = 0;
    for (guint high = index->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (compare(&g_array_index(index, QlLandmark, middle), fingerprint, chain, position) > 0)
            high = middle;
        else
            low = middle + 1;
    }
    const QlLandmark *found = low < index->len ? &g_array_index(index, QlLandmark, low) : NULL;
    return found && found->fingerprint == fingerprint ? found : NULL;
}
