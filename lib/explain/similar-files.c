#include "explain/similar-files.h"

#include "explain/interval-starts.h"
#include "explain/walk.h"

/* Several intervals. */
#define SURVEY ((guint64)4 << 20)
#define LINE_COST 128

/* The runs that lack a file, and the lines by which they can be known. */
typedef struct {
    QlWork *work;
    GPtrArray *runs;
    GPtrArray *owners; /* the run of each chain in `starts` */
    GHashTable *by_chain;
    GArray *starts;
    guint64 reach;
} Search;

/* An expired run may have no file, so a file that only starts like it must not accuse. */
static bool is_likely(const QlRun *run, const QlCandidate *candidate, const QlPassAt *tried)
{
    return !ql_run_has_expired(run) || 2 * tried->entries_in_file >= tried->line ||
           (candidate->source.layers == 0 &&
            candidate->source.file->listed->reach == run->start + run->bytes);
}

/* Of the files that have the run's first line, takes the one that proves the most. */
static void match_by_first_line(QlWork *work, QlRun *run, const GPtrArray *free)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < free->len; i++) {
        QlCandidate *candidate = free->pdata[i];
        /* An emptied log may already hold the carried bytes. */
        const QlMark *end = ql_last_end(run->claim.chains);
        bool is_emptied = candidate->source.file->is_own && end && end->cut != QL_NONE;
        if (!candidate->is_taken && !is_emptied && ql_candidate_starts(work, candidate, run))
            g_ptr_array_insert(found, candidate->source.file->is_own && !run->next ? 0 : -1,
                               candidate);
    }
    QlCandidate *best = NULL;
    guint64 most = 0;
    for (guint i = 0; i < found->len && work->credit >= 0; i++) {
        QlCandidate *candidate = found->pdata[i];
        QlPassAt tried = found->len > 1 || ql_run_has_expired(run)
                             ? ql_walk_quietly(work, run, candidate->source)
                             : (QlPassAt){0};
        if ((!best || tried.entries_in_file > most) && is_likely(run, candidate, &tried)) {
            best = candidate;
            most = tried.entries_in_file;
        }
    }
    if (best)
        ql_locator_assign(run, best);
}

/* Damage to its tag file can hide a run's first line. The text that it adopted then tells. */
static void match_by_adopted_text(QlWork *work, QlRun *run, const GPtrArray *free)
{
    for (guint i = 0; i < free->len && !ql_run_file(run) && work->credit >= 0; i++) {
        QlCandidate *candidate = free->pdata[i];
        QlPassAt tried =
            candidate->is_taken ? (QlPassAt){0} : ql_walk_quietly(work, run, candidate->source);
        if (tried.start == QL_START_ADOPTED && tried.start_unread == 0)
            ql_locator_assign(run, candidate);
    }
}

static void list_lines(Search *search)
{
    g_autoptr(GPtrArray) chains = g_ptr_array_new();
    for (guint i = 0; i < search->runs->len; i++) {
        QlRun *run = search->runs->pdata[i];
        search->reach = MAX(search->reach, run->start + SURVEY);
        for (guint k = 0; k < run->claim.chains->len; k++) {
            g_ptr_array_add(chains, run->claim.chains->pdata[k]);
            g_ptr_array_add(search->owners, run);
            g_hash_table_insert(search->by_chain, (gpointer)&ql_run_chain(run, k)->id, run);
        }
    }
    search->starts = ql_interval_starts_new(search->work, chains, 0);
}

static QlRun *run_of_line(const Search *search, QlSpan line)
{
    const QlIntervalStart *start =
        ql_interval_starts_find(search->starts, ql_fingerprint(line), 0, -1);
    if (start)
        return search->owners->pdata[start->chain];
    QlMark mark;
    return ql_span_starts(line, QL_CONTROL_PREFIX) && ql_mark_parse(line, &mark)
               ? g_hash_table_lookup(search->by_chain, &mark.chain)
               : NULL;
}

/* Reads up to `reach`, and leaves in it how far it got. */
static QlRun *survey(const Search *search, QlSource source, unsigned undo, guint64 *reach)
{
    g_autoptr(QlReader) reader = ql_source_open(source, NULL);
    if (undo)
        ql_reader_set_undo(reader, undo);
    QlRun *run = NULL;
    for (QlSpan line; !run && ql_reader_offset(reader) < *reach &&
                      (line = ql_reader_line(reader, QL_PENDING_MAX)).length > 0 &&
                      ql_credit_spend(&search->work->credit, line.length + LINE_COST);)
        run = run_of_line(search, line);
    *reach = ql_reader_offset(reader);
    return run;
}

static QlRun *run_if_converted(const Search *search, QlSource source)
{
    static const unsigned undos[] = {QL_UNDO_BOM, QL_UNDO_CRLF, QL_UNDO_BOM | QL_UNDO_CRLF,
                                     QL_UNDO_LF, QL_UNDO_STRIPPED};
    QlRun *run = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(undos) && !run; i++)
        run = survey(search, source, undos[i], &(guint64){1});
    return run;
}

/* A file of one interval has no known line but its first. */
static QlRun *run_by_tags(const Search *search, QlSource source)
{
    for (guint i = 0; i < search->runs->len && search->work->credit >= 0; i++) {
        QlRun *run = search->runs->pdata[i];
        if (!ql_run_file(run) && run->claim.chains->len > 0 && run->bytes < SURVEY &&
            ql_run_chain(run, 0)->mode == QL_MODE_TAGS &&
            ql_walk_quietly(search->work, run, source).entries_in_file > 0)
            return run;
    }
    return NULL;
}

static void match_by_any_line(const Search *search, QlCandidate *candidate)
{
    QlSource source = candidate->source;
    guint64 reach = MIN(search->reach, ql_source_furthest(source));
    QlRun *run = survey(search, source, 0, &reach);
    run = run ? run : run_if_converted(search, source);
    run = run || reach >= SURVEY ? run : run_by_tags(search, source);
    const QlMark *end = run ? ql_last_end(run->claim.chains) : NULL;
    if (run && !ql_run_file(run) && !(source.file->is_own && end && end->cut != QL_NONE))
        ql_locator_assign(run, candidate);
}

static GPtrArray *list_free(QlLocator *locator, const QlListedLog *log, const GPtrArray *files)
{
    GPtrArray *free = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        QlCandidate *candidate = ql_locator_candidate(locator, log, files->pdata[i]);
        if (!candidate->is_taken && candidate->has_first && !candidate->source.file->is_sibling)
            g_ptr_array_insert(free, candidate->source.layers > 0 ? -1 : 0, candidate);
    }
    return free;
}

void ql_explain_similar_files(QlLocator *locator, const QlListedLog *log, const GPtrArray *files)
{
    g_autoptr(GPtrArray) free = list_free(locator, log, files);
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GHashTable) by_chain = g_hash_table_new(ql_id_hash, ql_id_equal);
    Search search = {ql_locator_work(locator), lacking, owners, by_chain, .reach = SURVEY};
    const GPtrArray *runs = ql_locator_runs(locator, log);
    for (guint i = runs->len; i-- > 0 && free->len > 0;) {
        QlRun *run = runs->pdata[i];
        if (!ql_run_file(run))
            match_by_first_line(search.work, run, free);
        if (run->start > 0 && !run->claim.carrier && ql_run_chain(run, 0) == log->adopter &&
            !ql_run_has_expired(run))
            match_by_adopted_text(search.work, run, free);
        if (!ql_run_file(run) && !ql_run_has_expired(run) &&
            (ql_run_needs_file(run) || !ql_last_end(run->claim.chains)))
            g_ptr_array_add(lacking, run);
    }
    if (lacking->len == 0)
        return;
    list_lines(&search);
    for (guint i = 0; i < free->len; i++)
        if (!((QlCandidate *)free->pdata[i])->is_taken)
            match_by_any_line(&search, free->pdata[i]);
    g_array_unref(search.starts);
}

const QlListedLog *ql_explain_foreign_log(QlLocator *locator, const QlListedLog *log,
                                          const QlLogFile *file)
{
    const QlCandidate *candidate = ql_locator_candidate(locator, log, file);
    const QlClaim *found = candidate->has_first && !candidate->is_taken && !file->is_away
                               ? ql_locator_find(locator, candidate->first, log)
                               : NULL;
    if (!found)
        return NULL;
    QlClaim claim = *found;
    claim.source = candidate->source;
    g_autoptr(QlPass) pass = ql_pass_new(ql_locator_work(locator), &claim, 0, NULL);
    ql_pass_follow_all(pass);
    return ql_pass_at(pass)->entries_in_file > 0 ? claim.log : NULL;
}
