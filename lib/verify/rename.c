#include "verify/rename.h"

typedef struct {
    const char *dir, *name;
} Renaming;

static void rename_in(const Renaming *renaming, const char **text)
{
    if (!*text)
        return;
    GString *renamed = g_string_new(*text);
    g_string_replace(renamed, renaming->dir, renaming->name, 1);
    g_free((char *)*text);
    *text = g_string_free(renamed, FALSE);
}

static void rename_finding(gpointer data, gpointer renaming)
{
    QlFinding *finding = data;
    rename_in(renaming, &finding->file);
    rename_in(renaming, &finding->message);
}

static void rename_log(gpointer data, gpointer renaming)
{
    GPtrArray *chains = ((QlLogResult *)data)->chain_results;
    for (guint i = 0; chains && i < chains->len; i++)
        rename_in(renaming, &((QlChainResult *)chains->pdata[i])->file);
}

void ql_rename_evidence(const QlCase *audit_case)
{
    if (!audit_case->evidence || !audit_case->audit->evidence_name)
        return;
    g_autofree char *dir = ql_file_canonical(audit_case->evidence->path);
    Renaming renaming = {dir, audit_case->audit->evidence_name};
    g_ptr_array_foreach(audit_case->report->findings, rename_finding, &renaming);
    g_ptr_array_foreach(audit_case->report->notes, rename_finding, &renaming);
    g_ptr_array_foreach(audit_case->report->logs, rename_log, &renaming);
}
