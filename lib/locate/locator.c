#include "locate/locator.h"

typedef struct {
    GPtrArray *runs;
    GHashTable *firsts;  /* a set of the fingerprints with which its files should start */
    GHashTable *adopted; /* those of its adopted files, to their length or 0 if there are several */
} Expected;

struct QlLocator {
    QlWork *work;
    const QlCheckedLedger *ledger;
    Expected *logs;
    GHashTable *candidates; /* by QlLogFile */
    GHashTable *by_first;   /* a fingerprint to a GPtrArray of QlClaim, one for each log */
};

QlLocator *ql_locator_new(QlWork *work, const QlCheckedLedger *ledger)
{
    QlLocator *locator = g_new(QlLocator, 1);
    *locator = (QlLocator){work, ledger, g_new0(Expected, ledger->logs->len),
                           g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return locator;
}

void ql_locator_free(QlLocator *locator)
{
    for (guint i = 0; i < locator->ledger->logs->len; i++) {
        g_clear_pointer(&locator->logs[i].runs, g_ptr_array_unref);
        g_clear_pointer(&locator->logs[i].firsts, g_hash_table_unref);
        g_clear_pointer(&locator->logs[i].adopted, g_hash_table_unref);
    }
    g_free(locator->logs);
    g_hash_table_unref(locator->candidates);
    g_clear_pointer(&locator->by_first, g_hash_table_unref);
    g_free(locator);
}

QlWork *ql_locator_work(const QlLocator *locator)
{
    return locator->work;
}

GPtrArray *ql_locator_runs(QlLocator *locator, const QlListedLog *log)
{
    Expected *expected = &locator->logs[log->index];
    if (!expected->runs)
        expected->runs = ql_runs_new(locator->work, log);
    return expected->runs;
}

static void list_firsts(QlLocator *locator, const QlListedLog *log, Expected *expected)
{
    const GPtrArray *runs = ql_locator_runs(locator, log);
    expected->firsts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_add(expected->firsts, GUINT_TO_POINTER(((QlRun *)runs->pdata[i])->first));
    if (!log->adoptions)
        return;
    expected->adopted = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, log->adoptions);
    for (QlAdoption *adoption; g_hash_table_iter_next(&each, (gpointer *)&adoption, NULL);) {
        gpointer first = GUINT_TO_POINTER(adoption->first);
        bool is_only = !g_hash_table_contains(expected->adopted, first);
        g_hash_table_add(expected->firsts, first);
        g_hash_table_insert(expected->adopted, first, is_only ? &adoption->length : NULL);
    }
}

static bool may_be_adopted(const Expected *expected, const QlCandidate *candidate)
{
    const guint64 *length;
    const QlLogFile *file = candidate->source.file;
    return expected->adopted && !file->is_own && candidate->has_first &&
           g_hash_table_lookup_extended(expected->adopted, GUINT_TO_POINTER(candidate->first), NULL,
                                        (gpointer *)&length) &&
           (!length || candidate->source.layers > 0 || *length == file->listed->reach);
}

QlCandidate *ql_locator_candidate(QlLocator *locator, const QlListedLog *log, const QlLogFile *file)
{
    Expected *expected = &locator->logs[log->index];
    if (!expected->firsts)
        list_firsts(locator, log, expected);
    QlCandidate *candidate = g_hash_table_lookup(locator->candidates, file);
    if (!candidate) {
        candidate = g_new(QlCandidate, 1);
        *candidate = ql_candidate_of(file, expected->firsts);
        g_hash_table_insert(locator->candidates, (gpointer)file, candidate);
    }
    candidate->may_be_adopted |= may_be_adopted(expected, candidate);
    return candidate;
}

void ql_locator_assign(QlRun *run, QlCandidate *candidate)
{
    run->claim.source = candidate->source;
    candidate->is_taken = true;
}

static void free_claim(gpointer claim)
{
    g_ptr_array_unref(((QlClaim *)claim)->chains);
    g_free(claim);
}

/* Runs are merged and freed later, so these are copies. */
static void list_claims(QlLocator *locator, const QlListedLog *log)
{
    g_autoptr(GPtrArray) runs = ql_runs_new(locator->work, log);
    for (guint i = 0; i < runs->len; i++) {
        const QlRun *run = runs->pdata[i];
        if (!run->has_first || run->first_offset > 0)
            continue;
        GPtrArray *claims = g_hash_table_lookup(locator->by_first, GUINT_TO_POINTER(run->first));
        if (!claims) {
            claims = g_ptr_array_new_with_free_func(free_claim);
            g_hash_table_insert(locator->by_first, GUINT_TO_POINTER(run->first), claims);
        }
        if (claims->len > 0 && ((QlClaim *)claims->pdata[claims->len - 1])->log == log)
            continue;
        g_ptr_array_ref(run->claim.chains);
        g_ptr_array_add(claims, g_memdup2(&run->claim, sizeof run->claim));
    }
}

const QlClaim *ql_locator_find(QlLocator *locator, guint32 first, const QlListedLog *except)
{
    if (!locator->by_first) {
        locator->by_first =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
        for (guint i = 0; i < locator->ledger->logs->len; i++)
            list_claims(locator, locator->ledger->logs->pdata[i]);
    }
    const GPtrArray *claims = g_hash_table_lookup(locator->by_first, GUINT_TO_POINTER(first));
    for (guint i = 0; claims && i < claims->len; i++)
        if (((QlClaim *)claims->pdata[i])->log != except)
            return claims->pdata[i];
    return NULL;
}
