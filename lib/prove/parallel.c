#include "prove/parallel.h"

#include "crypto/secret.h"
#include "prove/interval.h"
#include "prove/parallel-batch.h"

#include <pthread.h>

/* A chain's keys come one after another, which more threads than this would only wait for. */
#define MOST_THREADS 4
/* Checked alone before each start, so that damage wastes less than it took to reach. */
#define ALONE_BYTES ((guint64)2 << 20)
/* How many checked batches may wait for an earlier one. */
#define WINDOW 16

/* The chain's state after a position, and how far into the log that was. */
typedef struct {
    QlBlock state;
    guint64 position, offset;
} Known;

typedef struct {
    GArray *steps; /* NULL until its batch is checked */
    bool is_last;
    QlBlock state; /* after them */
} Result;

typedef struct {
    QlPass *pass;
    QlTagFile *tag_file;
    pthread_mutex_t dealing; /* guards the tag file and `planned`, and is taken first */
    guint64 planned;

    pthread_mutex_t mutex; /* guards the pass, and all below */
    pthread_cond_t taken_in;
    guint threads;
    Known known[MOST_THREADS]; /* to each thread */
    guint64 dealt, taken;
    Result results[WINDOW];
    bool is_ending, is_over;
    guint64 offset, next_tags; /* of the pass's spot */
} Parallel;

static bool deal(Parallel *parallel, QlParallelBatch *batch, guint64 *number)
{
    pthread_mutex_lock(&parallel->dealing);
    pthread_mutex_lock(&parallel->mutex);
    while (parallel->dealt - parallel->taken == WINDOW)
        pthread_cond_wait(&parallel->taken_in, &parallel->mutex);
    bool is_dealt = !parallel->is_ending && !ql_work_has_failed(parallel->pass->work);
    *number = parallel->dealt;
    parallel->dealt += is_dealt;
    pthread_mutex_unlock(&parallel->mutex);
    if (is_dealt) {
        ql_parallel_batch_plan(batch, parallel->planned, parallel->tag_file);
        parallel->planned = batch->to;
    }
    pthread_mutex_unlock(&parallel->dealing);
    return is_dealt;
}

/* Runs the chain on to the step from the nearest state that any thread has. Each position takes at
 * least a byte of the log, which bounds what a forged one can cost. */
static bool reach(Parallel *parallel, Known *own, const QlBatchStep *step)
{
    pthread_mutex_lock(&parallel->mutex);
    for (guint i = 0; i < parallel->threads; i++)
        if (parallel->known[i].position > own->position &&
            parallel->known[i].position <= step->mark.since)
            *own = parallel->known[i];
    pthread_mutex_unlock(&parallel->mutex);
    if (step->mark.since < own->position ||
        own->offset + (step->mark.since - own->position) > step->offset)
        return false;
    ql_state_advance(&own->state, step->mark.since - own->position);
    own->position = step->mark.since;
    return true;
}

static bool check_step(Parallel *parallel, Known *own, const QlParallelBatch *batch,
                       const QlBatchStep *step)
{
    if (step->mark.since != own->position && !reach(parallel, own, step))
        return false;
    QlBlock state = own->state;
    if (ql_interval_check(parallel->pass->at.chain, &step->mark,
                          ql_parallel_batch_text(batch, step), ql_parallel_batch_tags(batch, step),
                          &state) != QL_INTERVAL_GOOD)
        return false;
    *own = (Known){state, step->mark.pos, step->offset + step->mark.length};
    return true;
}

/* Each step was checked alone. Here it is shown to follow the one before, with no byte between. */
static bool take_step(Parallel *parallel, const QlBatchStep *step)
{
    QlPass *pass = parallel->pass;
    bool is_at_end = pass->at.chain->has_end && pass->at.spot.position == pass->at.chain->end.since;
    if (is_at_end || step->offset != parallel->offset ||
        !ql_spot_leads_to(&pass->at.spot, &step->mark))
        return false;
    ql_pass_take_interval(pass, &step->mark, ql_span(NULL, step->mark.length));
    ql_pass_take_control(pass, ql_span(NULL, step->control));
    parallel->offset += step->mark.length + step->control;
    parallel->next_tags = step->next_tags;
    return true;
}

static void take_result(Parallel *parallel, const Result *result)
{
    QlPass *pass = parallel->pass;
    guint64 before = pass->at.spot.position;
    for (guint i = 0; i < result->steps->len; i++)
        if (!take_step(parallel, &g_array_index(result->steps, QlBatchStep, i))) {
            ql_state_advance(&pass->state, pass->at.spot.position - before);
            parallel->is_over = true;
            return;
        }
    if (result->steps->len > 0)
        pass->state = result->state;
    parallel->is_over = result->is_last;
}

static void hand_in(Parallel *parallel, guint64 number, const QlParallelBatch *batch,
                    const Known *own)
{
    pthread_mutex_lock(&parallel->mutex);
    parallel->results[number % WINDOW] =
        (Result){g_array_copy(batch->steps), batch->is_last, own->state};
    for (Result *next; (next = &parallel->results[parallel->taken % WINDOW])->steps;
         parallel->taken++) {
        if (!parallel->is_over)
            take_result(parallel, next);
        g_clear_pointer(&next->steps, g_array_unref);
    }
    parallel->is_ending |= parallel->is_over || batch->is_last;
    pthread_cond_broadcast(&parallel->taken_in);
    pthread_mutex_unlock(&parallel->mutex);
}

static void check_batch(Parallel *parallel, QlParallelBatch *batch, Known *own, Known *shared)
{
    const QlPass *pass = parallel->pass;
    if (parallel->tag_file)
        ql_parallel_batch_load_detached(batch, pass->reader);
    else
        ql_parallel_batch_load_inline(batch, pass->reader, &pass->at.chain->id);
    for (guint i = 0; i < batch->steps->len; i++) {
        Known after = *own;
        if (check_step(parallel, &after, batch, &g_array_index(batch->steps, QlBatchStep, i)))
            *own = after;
        else
            ql_parallel_batch_cut(batch, i);
        pthread_mutex_lock(&parallel->mutex);
        *shared = *own;
        pthread_mutex_unlock(&parallel->mutex);
    }
}

static void *check_batches(void *data)
{
    Parallel *parallel = data;
    pthread_mutex_lock(&parallel->mutex);
    Known *shared = &parallel->known[parallel->threads++];
    Known own = *shared;
    pthread_mutex_unlock(&parallel->mutex);
    QlParallelBatch batch;
    ql_parallel_batch_init(&batch);
    for (guint64 number; deal(parallel, &batch, &number);) {
        check_batch(parallel, &batch, &own, shared);
        hand_in(parallel, number, &batch, &own);
    }
    ql_parallel_batch_clear(&batch);
    ql_secret_wipe(&own, sizeof own);
    return NULL;
}

static guint borrow_threads(QlWork *work)
{
    guint spare = work->spare_threads;
    while (!atomic_compare_exchange_weak(&work->spare_threads, &spare,
                                         spare - MIN(spare, MOST_THREADS - 1)))
        ;
    return MIN(spare, MOST_THREADS - 1);
}

static void check_with(QlPass *pass, QlTagFile *tag_file, guint helpers)
{
    guint64 offset = ql_reader_offset(pass->reader);
    Parallel parallel = {pass,
                         tag_file,
                         PTHREAD_MUTEX_INITIALIZER,
                         offset,
                         PTHREAD_MUTEX_INITIALIZER,
                         PTHREAD_COND_INITIALIZER,
                         .offset = offset,
                         .next_tags = tag_file ? ql_tag_file_offset(tag_file) : 0};
    for (guint i = 0; i < MOST_THREADS; i++)
        parallel.known[i] = (Known){pass->state, pass->at.spot.position, offset};
    pthread_t threads[MOST_THREADS];
    guint started = 0;
    while (started < helpers &&
           pthread_create(&threads[started], NULL, check_batches, &parallel) == 0)
        started++;
    check_batches(&parallel);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    ql_reader_seek(pass->reader, parallel.offset);
    if (tag_file)
        ql_tag_file_seek(tag_file, parallel.next_tags);
    ql_secret_wipe(&parallel, sizeof parallel);
}

static bool is_worth_it(const QlPass *pass)
{
    const QlListedChain *chain = pass->at.chain;
    return ql_reader_offset(pass->reader) >= pass->alone_from + ALONE_BYTES &&
           (!chain->has_end || chain->end.bytes >= pass->at.spot.bytes + ALONE_BYTES) &&
           !chain->scheme.signature && chain->scheme.cipher == QL_CIPHER_NONE &&
           ql_reader_is_plain(pass->reader) && !pass->anchor && !pass->listener.needs_text;
}

void ql_prove_in_parallel(QlPass *pass, QlTagFile *tag_file)
{
    guint helpers = is_worth_it(pass) ? borrow_threads(pass->work) : 0;
    if (helpers == 0)
        return;
    check_with(pass, tag_file, helpers);
    pass->work->spare_threads += helpers;
    pass->alone_from = ql_reader_offset(pass->reader);
}
