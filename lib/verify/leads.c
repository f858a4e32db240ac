#include "verify/leads.h"

#include "verify/source.h"

/* Each table is made when it is first needed. */
struct QlLeads {
    QlCase *audit_case;
    const QlAuditedLog *log;
    GHashTable *files, *runs; /* a fingerprint to a GPtrArray */
    GPtrArray *other_runs;    /* expired, and not known by a file's first line */
    GPtrArray *none;
};

QlLeads *ql_leads_new(QlCase *audit_case, const QlAuditedLog *log)
{
    QlLeads *leads = g_new(QlLeads, 1);
    *leads = (QlLeads){audit_case, log, .other_runs = g_ptr_array_new(), .none = g_ptr_array_new()};
    return leads;
}

void ql_leads_free(QlLeads *leads)
{
    g_clear_pointer(&leads->files, g_hash_table_unref);
    g_clear_pointer(&leads->runs, g_hash_table_unref);
    g_ptr_array_unref(leads->other_runs);
    g_ptr_array_unref(leads->none);
    g_free(leads);
}

static GHashTable *new_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void add(GHashTable *table, guint32 lead, gpointer item)
{
    GPtrArray *items = g_hash_table_lookup(table, GUINT_TO_POINTER(lead));
    if (!items) {
        items = g_ptr_array_new();
        g_hash_table_insert(table, GUINT_TO_POINTER(lead), items);
    }
    g_ptr_array_add(items, item);
}

static GPtrArray *find(const QlLeads *leads, GHashTable *table, guint32 lead)
{
    GPtrArray *items = g_hash_table_lookup(table, GUINT_TO_POINTER(lead));
    return items ? items : leads->none;
}

static void list_files(QlLeads *leads)
{
    leads->files = new_table();
    for (guint i = 0; i < leads->log->files->len; i++) {
        QlFile *file = leads->log->files->pdata[i];
        guint32 lead;
        if (!file->is_judged && ql_source_fingerprint(leads->audit_case, file, 0, &lead))
            add(leads->files, lead, file);
    }
}

const GPtrArray *ql_leads_files(QlLeads *leads, const QlRun *run)
{
    if (!run->has_anchor)
        return leads->none;
    if (run->anchor_offset > 0)
        return leads->log->files;
    if (!leads->files)
        list_files(leads);
    return find(leads, leads->files, run->anchor);
}

static void list_runs(QlLeads *leads)
{
    const GPtrArray *runs = leads->log->runs;
    leads->runs = new_table();
    for (guint i = 0; i < runs->len && ((QlRun *)runs->pdata[i])->is_expired; i++) {
        QlRun *run = runs->pdata[i];
        if (run->has_anchor && run->anchor_offset == 0)
            add(leads->runs, run->anchor, run);
        else
            g_ptr_array_add(leads->other_runs, run);
    }
}

GPtrArray *ql_leads_expired_runs(QlLeads *leads, QlFile *file)
{
    if (!leads->runs)
        list_runs(leads);
    GPtrArray *runs = g_ptr_array_new();
    guint32 lead;
    if (g_hash_table_size(leads->runs) > 0 &&
        ql_source_fingerprint(leads->audit_case, file, 0, &lead))
        g_ptr_array_extend(runs, find(leads, leads->runs, lead), NULL, NULL);
    g_ptr_array_extend(runs, leads->other_runs, NULL, NULL);
    return runs;
}
