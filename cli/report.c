/* What every form of the report says alike. */
#include "report.h"

char *report_when(const QlFinding *finding, Phrase (*spell)(gint64 time))
{
    if (finding->after == QL_NO_TIME)
        return finding->before == QL_NO_TIME
                   ? NULL
                   : g_strconcat("before ", spell(finding->before).text, NULL);
    if (finding->before == QL_NO_TIME)
        return g_strconcat("after ", spell(finding->after).text, NULL);
    if (finding->after == finding->before)
        return g_strconcat("at ", spell(finding->after).text, NULL);
    return g_strdup_printf("between %s and %s", spell(finding->after).text,
                           spell(finding->before).text);
}

gint64 report_began(const QlLogResult *log)
{
    return log->began > 0 ? log->began : QL_NO_TIME;
}

gint64 report_since(const QlLogResult *log)
{
    gint64 began = report_began(log);
    bool was_sealed_by_then = began == QL_NO_TIME ? log->chains > 0 : began < log->since;
    return was_sealed_by_then ? log->since : QL_NO_TIME;
}

const char *report_id_to_accept(const QlFinding *finding)
{
    return finding->verdict == QL_INCOMPLETE ? finding->id : NULL;
}

GHashTable *report_index_ids(const GPtrArray *findings)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < findings->len; i++) {
        const char *id = report_id_to_accept(findings->pdata[i]);
        if (!id)
            continue;
        if (!g_hash_table_contains(index, id))
            g_hash_table_insert(index, (char *)id, g_array_new(FALSE, FALSE, sizeof i));
        g_array_append_val(g_hash_table_lookup(index, id), i);
    }
    return index;
}

const GArray *report_sharers(GHashTable *index, const QlFinding *finding)
{
    const char *id = report_id_to_accept(finding);
    const GArray *sharers = id ? g_hash_table_lookup(index, id) : NULL;
    return sharers && sharers->len > 1 ? sharers : NULL;
}
