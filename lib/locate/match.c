#include "locate/match.h"

#include "format/names.h"
#include "locate/first-interval.h"
#include "prove/pass.h"

#define TRIAL_COST 65536

/* The free files that start with one line, newest first. Runs are matched in that order too, so the
 * next file is nearly always beside the last, and matching is linear. */
typedef struct {
    GQueue files; /* of QlCandidate */
    GList *near;
    guint runs; /* that start with the line */
} Bucket;

typedef struct {
    QlWork *work;
    GPtrArray *all;      /* of QlCandidate, newest first */
    QlCandidate *own;    /* it is in no bucket */
    GHashTable *buckets; /* by fingerprint */
    QlFirstIntervals *intervals;
} Matching;

static void free_bucket(gpointer bucket)
{
    g_queue_clear(&((Bucket *)bucket)->files);
    g_free(bucket);
}

static Bucket *bucket_of(const Matching *matching, guint32 first)
{
    Bucket *bucket = g_hash_table_lookup(matching->buckets, GUINT_TO_POINTER(first));
    if (!bucket)
        g_hash_table_insert(matching->buckets, GUINT_TO_POINTER(first), bucket = g_new0(Bucket, 1));
    return bucket;
}

/* Of an archive and the file that it is being made from, the second is the one that is whole. */
static gint likeliest_first(gconstpointer a, gconstpointer b)
{
    const QlCandidate *one = *(QlCandidate *const *)a;
    const QlCandidate *other = *(QlCandidate *const *)b;
    const char *path = one->source.file->listed->path;
    const char *other_path = other->source.file->listed->path;
    int rank =
        4 * one->source.file->is_sibling + 2 * one->may_be_adopted + (one->source.layers > 0);
    int other_rank =
        4 * other->source.file->is_sibling + 2 * other->may_be_adopted + (other->source.layers > 0);
    return rank != other_rank ? rank - other_rank : ql_name_compare_age(other_path, path);
}

static bool is_sound(QlWork *work, const QlRun *run, const QlCandidate *candidate)
{
    const QlMark *end = ql_last_end(run->claim.chains);
    if (end && end->kind == QL_MARK_CLOSE && end->cut == QL_NONE && candidate->source.layers == 0 &&
        candidate->source.file->listed->reach != end->end)
        return false;
    QlClaim claim = run->claim;
    claim.source = candidate->source;
    claim.next = run->next ? run->next->claim.source : (QlSource){0};
    g_autoptr(QlPass) pass = ql_pass_new(work, &claim, 0, NULL);
    ql_pass_follow_all(pass);
    bool is_closed = ql_pass_is_closed(pass);
    if (!is_closed)
        ql_credit_spend(&work->credit, TRIAL_COST + ql_reader_offset(ql_pass_reader(pass)));
    return is_closed;
}

/* A trial reads the file twice, which is spared where nothing else can be meant. */
static bool try_file(const Matching *matching, QlRun *run, QlCandidate *candidate, bool is_only)
{
    const QlLogFile *file = candidate ? candidate->source.file : NULL;
    if (!file || candidate->is_taken || matching->work->credit < 0)
        return false;
    bool is_sure = is_only && !file->is_sibling && !candidate->may_be_adopted &&
                   !(file->listed->like && file->listed->like->len > 1);
    if (!is_sure && (ql_first_intervals_differ(matching->intervals, run, candidate) ||
                     !is_sound(matching->work, run, candidate)))
        return false;
    ql_locator_assign(run, candidate);
    return true;
}

static void search_bucket(const Matching *matching, QlRun *run, Bucket *bucket, bool is_only)
{
    GList *sides[] = {bucket->near ? bucket->near : bucket->files.head, NULL};
    sides[1] = sides[0] ? sides[0]->prev : NULL;
    for (unsigned side = 0; (sides[0] || sides[1]) && matching->work->credit >= 0; side ^= 1) {
        GList *link = sides[side];
        if (link && try_file(matching, run, link->data, is_only)) {
            bucket->near = link->next ? link->next : link->prev;
            g_queue_delete_link(&bucket->files, link);
            return;
        }
        if (link)
            sides[side] = side ? link->prev : link->next;
    }
}

static void match_at_start(const Matching *matching, QlRun *run)
{
    Bucket *bucket = bucket_of(matching, run->first);
    QlCandidate *own = matching->own;
    if (own && (own->is_taken || !ql_candidate_starts(matching->work, own, run)))
        own = NULL;
    bool is_only = bucket->runs == 1 && bucket->files.length + (own != NULL) == 1;
    if (run->next || !try_file(matching, run, own, is_only))
        search_bucket(matching, run, bucket, is_only);
    if (run->next && !ql_run_file(run) && is_only)
        try_file(matching, run, own, true);
}

/* Archives are opened far into only if no plain file will do. */
static void match_further_in(const Matching *matching, QlRun *run)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (int packed = 0; packed <= 1 && found->len == 0; packed++)
        for (guint i = 0; i < matching->all->len; i++) {
            QlCandidate *candidate = matching->all->pdata[i];
            if (!candidate->is_taken && (candidate->source.layers > 0) == packed &&
                ql_candidate_starts(matching->work, candidate, run))
                g_ptr_array_insert(found, candidate == matching->own && !run->next ? 0 : -1,
                                   candidate);
        }
    for (guint i = 0; i < found->len && !try_file(matching, run, found->pdata[i], found->len == 1);)
        i++;
}

/* Whether the next run's file could have this run in the text before its own first chain. */
static bool shares_next_file(const Matching *matching, const QlRun *run, const QlCandidate *file)
{
    const QlRun *next = run->next;
    const QlMark *end = ql_last_end(run->claim.chains);
    bool has_other = run->first_offset == 0 && bucket_of(matching, run->first)->files.length > 0;
    return !next->claim.carrier && !(end && end->cut != QL_NONE) &&
           next->start > run->first_offset &&
           (!has_other || next->start >= run->start + run->bytes) &&
           ql_candidate_starts(matching->work, file, run);
}

/* A run with nothing sealed in it can be known only by the text that it adopted. */
static void match_by_length(const Matching *matching, QlRun *run)
{
    for (guint i = 0; i < matching->all->len && !ql_run_file(run); i++)
        if (matching->all->pdata[i] != matching->own || !run->next)
            try_file(matching, run, matching->all->pdata[i], false);
}

static void list_files(Matching *matching, QlLocator *locator, const QlListedLog *log,
                       const GPtrArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        QlCandidate *candidate = ql_locator_candidate(locator, log, files->pdata[i]);
        if (candidate->has_first && !candidate->is_taken)
            g_ptr_array_add(matching->all, candidate);
    }
    g_ptr_array_sort(matching->all, likeliest_first);
    for (guint i = 0; i < matching->all->len; i++) {
        QlCandidate *candidate = matching->all->pdata[i];
        if (candidate->source.file->is_own)
            matching->own = candidate;
        else
            g_queue_push_tail(&bucket_of(matching, candidate->first)->files, candidate);
    }
}

void ql_locate_runs(QlLocator *locator, const QlListedLog *log, const GPtrArray *files)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) buckets = g_hash_table_new_full(NULL, NULL, NULL, free_bucket);
    g_autoptr(QlFirstIntervals) intervals = ql_first_intervals_new(ql_locator_work(locator));
    Matching matching = {ql_locator_work(locator), all, .buckets = buckets, intervals};
    list_files(&matching, locator, log, files);
    GPtrArray *runs = ql_locator_runs(locator, log);
    for (guint i = 0; i < runs->len; i++) {
        const QlRun *run = runs->pdata[i];
        if (run->has_first && run->first_offset == 0)
            bucket_of(&matching, run->first)->runs++;
    }
    /* Newest first, because a run's carried bytes are in the next one's file. */
    for (guint i = runs->len; i-- > 0;) {
        QlRun *run = runs->pdata[i];
        const QlLogFile *next = run->next ? ql_run_file(run->next) : NULL;
        if (next && shares_next_file(&matching, run, ql_locator_candidate(locator, log, next)))
            run->claim.source = run->next->claim.source;
        else if (run->has_first)
            (run->first_offset == 0 ? match_at_start : match_further_in)(&matching, run);
        else if (run->start > 0 && run->bytes == 0)
            match_by_length(&matching, run);
    }
    ql_runs_merge(runs);
}

void ql_locate_last_run(QlLocator *locator, const QlListedLog *log, const QlLogFile *own)
{
    const GPtrArray *runs = ql_locator_runs(locator, log);
    QlRun *run = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
    if (!run || !own || ql_run_file(run))
        return;
    const QlMark *end = ql_last_end(run->claim.chains);
    QlCandidate *candidate = ql_locator_candidate(locator, log, own);
    bool has_left = end && (end->cut != QL_NONE || g_str_equal(end->why, "rotated"));
    if (!has_left && !candidate->is_taken && !ql_run_has_expired(run) &&
        (ql_run_needs_file(run) || own->listed->reach > 0))
        ql_locator_assign(run, candidate);
}

void ql_locate_settle(GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        QlRun *run = runs->pdata[i];
        if (run->next && run->next->claim.carrier)
            run->claim.next = run->next->claim.source;
        if (!ql_run_file(run))
            ql_run_drop_expired(run);
    }
}
