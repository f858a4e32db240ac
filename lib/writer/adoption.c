#include "writer/adoption.h"

#include "format/entry.h"
#include "state/adoption-plan.h"
#include "state/file-match.h"

#define CHUNK ((size_t)256 << 10)
#define CHUNKS_PER_TOUCH 16
/* A rotation can move a file between the listing and the opening. */
#define MOST_LISTINGS 4

struct QlAdoptionJob {
    QlStore *store;
    char *log;
    QlId chain;
    guint64 volume, own_inode;
    _Atomic bool is_done, has_skipped;

    GMutex mutex;        /* guards the rest, and is held during the work */
    GHashTable *settled; /* a set of numbers: those in the ledger, and those given up */
    bool is_unsure;      /* the ledger may have further ones */
};

QlAdoptionJob *ql_adoption_new(QlStore *store, const char *log, const QlSlotHeader *header,
                               bool is_resumed)
{
    QlAdoptionJob *job = g_atomic_rc_box_new(QlAdoptionJob);
    *job = (QlAdoptionJob){store, g_strdup(log), header->chain, header->volume, header->inode};
    job->settled = g_hash_table_new(NULL, NULL);
    job->is_unsure = is_resumed;
    g_mutex_init(&job->mutex);
    return job;
}

QlAdoptionJob *ql_adoption_ref(QlAdoptionJob *job)
{
    return g_atomic_rc_box_acquire(job);
}

static void clear_job(gpointer data)
{
    QlAdoptionJob *job = data;
    g_hash_table_unref(job->settled);
    g_mutex_clear(&job->mutex);
    g_free(job->log);
}

void ql_adoption_unref(QlAdoptionJob *job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

bool ql_adoption_is_pending(const QlAdoptionJob *job)
{
    return job && !job->is_done;
}

bool ql_adoption_left_numbers(const QlAdoptionJob *job)
{
    return job && job->is_done && job->has_skipped;
}

static void note_adopted(const QlRecord *record, gpointer data)
{
    QlAdoptionJob *job = data;
    if (record->kind == QL_RECORD_ADOPT && ql_id_equal(&record->chain, &job->chain))
        g_hash_table_add(job->settled, GUINT_TO_POINTER((guint)record->number));
}

/* A number that is used twice reads as tampering. The lock settles what the ledger's end holds. */
static bool read_adopted(QlAdoptionJob *job, GError **error)
{
    QL_PRIVILEGED_SCOPE;
    if (!ql_ledger_lock(job->store->ledger, error))
        return false;
    g_autoptr(QlEvidence) evidence = ql_evidence_open(job->store->dir->path, error);
    job->is_unsure =
        !evidence || !ql_evidence_read_records(evidence, job->volume, note_adopted, job, error);
    ql_ledger_unlock(job->store->ledger);
    return !job->is_unsure;
}

/* Fills in what the record says of the text. Returns why it cannot, or NULL. */
static const char *digest_text(const QlAdoptionJob *job, QlReader *reader, guint64 most,
                               QlRecord *record)
{
    record->first = ql_fingerprint(ql_reader_peek(reader, QL_FINGERPRINT_SPAN));
    QlDigest *digest = ql_digest_new();
    QlSpan chunk;
    for (guint64 count = 0;
         ql_reader_offset(reader) <= most && (chunk = ql_reader_peek(reader, CHUNK)).length > 0;
         count++) {
        if (count % CHUNKS_PER_TOUCH == 0)
            ql_plan_touch(job->store->dir, &job->chain);
        ql_digest_add(digest, chunk.data, chunk.length);
        ql_reader_consume(reader, chunk.length);
    }
    ql_digest_finish(digest, &record->adopted);
    record->length = ql_reader_offset(reader);
    if (record->length > most)
        return "it holds too much text for a file of its size";
    return ql_reader_error(reader) ? g_strerror(ql_reader_error(reader)) : ql_reader_break(reader);
}

static void skip(QlAdoptionJob *job, guint number, const QlListed *file, const char *cause)
{
    if (cause)
        ql_store_report(job->store,
                        "cannot adopt %s: %s; audits will name it until it is moved elsewhere",
                        file->path, cause);
    job->has_skipped = true;
    g_hash_table_add(job->settled, GUINT_TO_POINTER(number));
}

static int open_file(const QlListed *file)
{
    QL_PRIVILEGED_SCOPE;
    struct stat status;
    return ql_listed_open(file, &status);
}

/* A file that has gone is left for the next listing. */
static bool adopt(QlAdoptionJob *job, guint number, const QlListed *file, GError **error)
{
    int fd = open_file(file);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        return ql_fail_errno(error, "cannot adopt %s", file->path);
    if (fd < 0 && errno != ENOENT)
        skip(job, number, file, g_strerror(errno));
    if (fd < 0)
        return true;
    g_autoptr(QlReader) reader = ql_reader_new(fd);
    guint64 most = ql_file_unpack(reader, file);
    QlRecord record = {.kind = QL_RECORD_ADOPT, .chain = job->chain, .number = number};
    const char *cause = digest_text(job, reader, most, &record);
    if (cause || record.length == 0) {
        skip(job, number, file, cause);
        return true;
    }
    job->is_unsure = !ql_ledger_add(job->store->ledger, &record, error);
    if (!job->is_unsure)
        g_hash_table_add(job->settled, GUINT_TO_POINTER(number));
    return !job->is_unsure;
}

static bool adopt_listed(QlAdoptionJob *job, const GArray *plan, bool afresh, GError **error)
{
    g_autoptr(GPtrArray) files =
        ql_rotations_list(job->store->rotations, job->log, job->own_inode, afresh);
    g_autoptr(GPtrArray) matches = ql_plan_match(plan, files);
    for (guint i = 0; i < plan->len; i++)
        if (matches->pdata[i] && !g_hash_table_contains(job->settled, GUINT_TO_POINTER(i + 1)) &&
            !adopt(job, i + 1, matches->pdata[i], error))
            return false;
    return true;
}

static bool carry_out(QlAdoptionJob *job, const GArray *plan, GError **error)
{
    /* If this fails, only a power loss in the next moments can leave a file unadopted. */
    ql_plan_sync(job->store->dir, &job->chain);
    if (job->is_unsure && !read_adopted(job, error))
        return false;
    for (unsigned i = 0; i < MOST_LISTINGS && g_hash_table_size(job->settled) < plan->len; i++)
        if (!adopt_listed(job, plan, i > 0, error))
            return false;
    job->has_skipped = job->has_skipped || g_hash_table_size(job->settled) < plan->len;
    return ql_ledger_sync(job->store->ledger, ql_ledger_ticket(job->store->ledger), error);
}

bool ql_adoption_finish(QlAdoptionJob *job, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->mutex);
    if (job->is_done)
        return true;
    const QlDir *dir = job->store->dir;
    g_autoptr(GArray) plan = ql_plan_read(dir, &job->chain);
    if (!plan && errno != ENOENT)
        return ql_fail_errno(error, "cannot read the state of %s in %s", job->log, dir->path);
    if (plan && !carry_out(job, plan, error))
        return false;
    ql_plan_remove(dir, &job->chain);
    job->is_done = true;
    return true;
}
