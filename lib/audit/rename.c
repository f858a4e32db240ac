#include "audit/rename.h"

#include "io/file.h"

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
    GPtrArray *files = ((QlLogResult *)data)->file_results;
    for (guint i = 0; i < files->len; i++)
        rename_in(renaming, &((QlFileResult *)files->pdata[i])->path);
}

void ql_rename_evidence(QlReport *report, const char *path, const char *name)
{
    g_autofree char *dir = ql_file_canonical(path);
    Renaming renaming = {dir, name};
    g_ptr_array_foreach(report->findings, rename_finding, &renaming);
    g_ptr_array_foreach(report->notes, rename_finding, &renaming);
    g_ptr_array_foreach(report->logs, rename_log, &renaming);
}
