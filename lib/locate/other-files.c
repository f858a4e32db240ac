#include "locate/other-files.h"

typedef struct {
    QlTotals *totals;
    const QlWork *work;
    GHashTable *by_path;  /* the files that may have copies */
    GHashTable *by_first; /* the same, by fingerprint, each in a GPtrArray */
} Originals;

static void add_original(Originals *originals, const QlCandidate *candidate)
{
    const QlLogFile *file = candidate->source.file;
    GPtrArray *alike = g_hash_table_lookup(originals->by_first, GUINT_TO_POINTER(candidate->first));
    if (!alike)
        g_hash_table_insert(originals->by_first, GUINT_TO_POINTER(candidate->first),
                            alike = g_ptr_array_new());
    g_ptr_array_add(alike, (gpointer)file);
    g_hash_table_insert(originals->by_path, file->listed->path, (gpointer)file);
}

static bool try_original(const Originals *originals, QlCandidate *copy, const QlLogFile *original)
{
    if (original && originals->work->credit >= 0 &&
        ql_totals_prove_copy(originals->totals, copy->source, original))
        copy->original = original;
    return copy->original != NULL;
}

/* An archive that has only just been begun has no first line yet, but its name tells. */
static void find_original(const Originals *originals, QlCandidate *copy)
{
    g_autofree char *path = g_strdup(copy->source.file->listed->path);
    for (size_t length = strlen(path); path[--length] != '/'; path[length] = '\0')
        if (try_original(originals, copy, g_hash_table_lookup(originals->by_path, path)))
            return;
    const GPtrArray *alike =
        g_hash_table_lookup(originals->by_first, GUINT_TO_POINTER(copy->first));
    for (guint i = 0; alike && i < alike->len && !try_original(originals, copy, alike->pdata[i]);)
        i++;
}

static bool is_unproven(const QlTotals *totals, const QlLogFile *file)
{
    return ql_totals_standing(totals, file) == QL_FILE_UNPROVEN;
}

void ql_locate_other_files(QlLocator *locator, QlTotals *totals, const QlListedLog *log,
                           const GPtrArray *files)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_first =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Originals originals = {totals, ql_locator_work(locator), by_path, by_first};
    ql_totals_prove_carried(totals, log);
    for (guint i = 0; i < files->len; i++) {
        const QlCandidate *candidate = ql_locator_candidate(locator, log, files->pdata[i]);
        if (is_unproven(totals, files->pdata[i]) && candidate->may_be_adopted)
            ql_totals_prove_adopted(totals, log, candidate->source);
        else if (is_unproven(totals, files->pdata[i]) && !candidate->has_first)
            ql_totals_prove_empty(totals, candidate->source);
        QlFileStanding standing = ql_totals_standing(totals, files->pdata[i]);
        if (standing == QL_FILE_PASSED || standing == QL_FILE_ADOPTED)
            add_original(&originals, candidate);
    }
    for (guint i = 0; i < files->len; i++)
        if (is_unproven(totals, files->pdata[i]))
            find_original(&originals, ql_locator_candidate(locator, log, files->pdata[i]));
}
