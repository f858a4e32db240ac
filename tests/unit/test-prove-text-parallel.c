/* How far a parallel check takes a pass. So that each case has one outcome, a helper is no thread
 * here: it runs to its end while the one before it is loading a batch. */
#include "made-chain.h"
#include "prove/parallel-batch.h"
#include "prove/parallel.h"

#include <pthread.h>
#include <semaphore.h>

/* What a pass checks alone first. */
#define HOLE ((size_t)2 << 20)
#define WINDOW 16
/* A batch has five such intervals, or inline four. */
#define LINES 250
#define LINE_LENGTH 1000
#define INTERVALS 12

static struct {
    guint can_create, first_load; /* helpers start from the load with that index */
    guint failing_load;           /* from 1 */
    bool has_threads;             /* real ones; the first batch waits until the window is full */
    sem_t window_is_full;
    _Atomic bool has_waited;

    void *(*run)(void *);
    void *data;
    guint created, begun, joined;
    _Atomic guint loads;
    _Atomic guint64 advanced;
} schedule;

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(pthread_create);
WRAP(pthread_join);
WRAP(pthread_cond_wait);
WRAP(ql_reader_copy);
WRAP(ql_state_advance);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *data)
{
    if (schedule.created == schedule.can_create)
        return EAGAIN;
    schedule.created++;
    schedule.run = run;
    schedule.data = data;
    return schedule.has_threads ? __real_pthread_create(thread, attributes, run, data) : 0;
}

static void run_helper(void)
{
    if (schedule.begun < schedule.created) {
        schedule.begun++;
        schedule.run(schedule.data);
    }
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    g_assert_cmpuint(schedule.joined++, <, schedule.created);
    if (schedule.has_threads)
        return __real_pthread_join(thread, result);
    run_helper();
    return 0;
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    g_assert_true(schedule.has_threads);
    schedule.has_waited = true;
    sem_post(&schedule.window_is_full);
    return __real_pthread_cond_wait(condition, mutex);
}

size_t __wrap_ql_reader_copy(const QlReader *reader, guint64 offset, uint8_t *out, size_t size)
{
    guint load = schedule.loads++;
    g_assert_true(load < WINDOW || schedule.has_waited);
    if (schedule.has_threads && offset == HOLE)
        sem_wait(&schedule.window_is_full);
    if (!schedule.has_threads && load >= schedule.first_load)
        run_helper();
    return load + 1 == schedule.failing_load ? 0 : __real_ql_reader_copy(reader, offset, out, size);
}

void __wrap_ql_state_advance(QlBlock *state, uint64_t positions)
{
    g_assert_cmpuint(positions, <, 100000);
    schedule.advanced += positions;
    __real_ql_state_advance(state, positions);
}

static void reset_schedule(guint helpers)
{
    memset(&schedule, 0, sizeof schedule);
    schedule.can_create = helpers;
}

static MadeChain *make(gconstpointer layout, guint intervals)
{
    MadeChain *chain = made_chain_new(QL_MODE_TAGS, GPOINTER_TO_UINT(layout), MADE_XMAC);
    made_add_intervals(chain, intervals, LINES, LINE_LENGTH);
    return chain;
}

#define DETACHED GUINT_TO_POINTER(QL_LAYOUT_DETACHED)
#define INLINE GUINT_TO_POINTER(QL_LAYOUT_INLINE)

static void finish(MadeChain *chain)
{
    made_add_intervals(chain, INTERVALS - chain->intervals->len, LINES, LINE_LENGTH);
    made_add(chain, "last\n");
    made_end(chain, QL_MARK_CLOSE);
}

/* It is past the open entry, and has come far enough alone. */
static QlPass *begin_pass(MadeChain *chain)
{
    g_autoptr(GPtrArray) chains = g_ptr_array_new();
    g_ptr_array_add(chains, &chain->listed);
    QlPass *pass = ql_pass_new(&chain->work, &(QlClaim){.chains = chains}, 0, NULL);
    const MadeInterval *first = made_interval(chain, 0);
    ql_reader_free(pass->reader);
    pass->reader = text_reader(chain->log, HOLE);
    ql_reader_seek(pass->reader, HOLE + first->offset);
    ql_pass_count_positions(pass, 1, 1);
    pass->at.spot = (QlSpot){.position = 1, .bytes = first->offset};
    pass->state = first->before;
    chain->work.spare_threads = 5;
    return pass;
}

/* Checks that the pass is left just as if it had proven that many intervals itself. */
static void assert_takes(MadeChain *chain, QlPass *pass, guint count)
{
    bool is_inline = chain->listed.layout == QL_LAYOUT_INLINE;
    g_autoptr(QlTagFile) tag_file =
        is_inline ? NULL : ql_tag_file_new(&chain->work, &chain->listed, 0);
    guint spare = chain->work.spare_threads;
    ql_prove_in_parallel(pass, tag_file);
    const MadeInterval *next =
        count < chain->intervals->len ? made_interval(chain, count) : chain->open;
    g_assert_cmpuint(pass->at.entries, ==, next->mark.entries - next->mark.lines);
    g_assert_cmpuint(ql_reader_offset(pass->reader), ==, HOLE + next->offset);
    g_assert_cmpuint(pass->at.spot.bytes, ==, next->offset);
    assert_block(&pass->state, &next->before);
    if (tag_file)
        g_assert_cmpuint(ql_tag_file_offset(tag_file), ==, next->tags_offset);
    g_assert_false(pass->is_spoiled);
    g_assert_cmpuint(schedule.joined, ==, schedule.created);
    g_assert_cmpuint(chain->work.spare_threads, ==, spare);
}

static void assert_takes_with(MadeChain *chain, guint helpers, guint count)
{
    g_autoptr(QlPass) pass = begin_pass(chain);
    reset_schedule(helpers);
    assert_takes(chain, pass, count);
}

static void assert_always_takes(MadeChain *chain, guint count)
{
    for (guint helpers = 0; helpers <= 2; helpers++)
        assert_takes_with(chain, helpers, count);
}

static void test_intact(gconstpointer layout)
{
    g_autoptr(MadeChain) chain = make(layout, 0);
    finish(chain);
    assert_always_takes(chain, INTERVALS);
    assert_takes_with(chain, 9, INTERVALS);
    g_assert_cmpuint(schedule.created, ==, 3);
}

static void test_changed_text(gconstpointer layout)
{
    g_autoptr(MadeChain) chain = make(layout, 0);
    finish(chain);
    const guint places[] = {0, 4, 5, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        chain->log->str[made_interval(chain, places[i])->offset] ^= 1;
        assert_always_takes(chain, places[i]);
        chain->log->str[made_interval(chain, places[i])->offset] ^= 1;
    }
}

static void test_changed_tag(void)
{
    g_autoptr(MadeChain) chain = make(DETACHED, 3);
    chain->tag_file->str[made_interval(chain, 1)->tags_offset + 1] ^= 1;
    assert_always_takes(chain, 1);
}

/* Every field that the checkpoint should have is there, and authentic. */
static void test_garbled_checkpoint(gconstpointer layout)
{
    for (guint place = 0; place < 2; place++) {
        g_autoptr(MadeChain) chain = make(layout, 0);
        made_add_intervals(chain, 3, 2, 10);
        const MadeInterval *interval = made_interval(chain, place);
        if (layout == INLINE)
            text_replace(chain->log, interval->offset, " commit=", " more=1 commit=");
        else
            text_replace(chain->tag_file, interval->tags_offset, " commit=", " more=1 commit=");
        assert_always_takes(chain, place);
    }
}

/* The next batch is sound, and follows in the log without a gap. */
static void test_junk_in_tag_file(void)
{
    g_autoptr(MadeChain) chain = make(DETACHED, 4);
    g_string_insert(chain->tag_file, (gssize)made_interval(chain, 2)->tags_offset,
                    QL_CONTROL_PREFIX "junk\n");
    assert_always_takes(chain, 2);
}

/* The interval after it is the first of its batch, and is found from its checkpoint. */
static void test_inserted_line(void)
{
    for (guint place = 0; place <= 4; place += 4) {
        g_autoptr(MadeChain) chain = make(INLINE, 6);
        g_string_insert(chain->log, (gssize)made_interval(chain, place)->offset, "inserted\n");
        assert_always_takes(chain, place);
    }
}

static void test_lying_count(gconstpointer layout)
{
    g_autoptr(MadeChain) chain = make(layout, 2);
    chain->open->mark.bytes++;
    finish(chain);
    assert_always_takes(chain, 2);
}

static void test_no_batch_after_refusal(void)
{
    g_autoptr(MadeChain) chain = make(DETACHED, 2);
    chain->open->mark.bytes++;
    finish(chain);
    assert_takes_with(chain, 0, 2);
    g_assert_cmpuint(schedule.loads, ==, 1);
}

/* The keys are not run on that far, nor backwards, and no further batch is loaded. */
static void test_lying_position(void)
{
    const gint64 errors[] = {-1, 1000000};
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        g_autoptr(MadeChain) chain = make(DETACHED, 6);
        chain->open->mark.since += (guint64)errors[i];
        chain->open->mark.pos += (guint64)errors[i];
        finish(chain);
        assert_takes_with(chain, 1, 6);
        g_assert_cmpuint(schedule.loads, ==, 2);
    }
}

/* A live log goes on after the head that the snapshot took. */
static void test_past_head(void)
{
    g_autoptr(MadeChain) chain = make(INLINE, INTERVALS);
    chain->listed.end = made_interval(chain, 10)->mark;
    assert_always_takes(chain, INTERVALS);
    chain->listed.has_end = true;
    assert_always_takes(chain, 10);
}

static void test_after_error(gconstpointer layout)
{
    g_autoptr(MadeChain) chain = make(layout, 1);
    ql_work_fail(&chain->work, g_error_new_literal(G_FILE_ERROR, G_FILE_ERROR_IO, "failed"));
    assert_always_takes(chain, 0);
}

/* The helper has the third batch, and runs the keys on over the second alone. */
static void test_shares_keys(void)
{
    g_autoptr(MadeChain) chain = make(DETACHED, INTERVALS);
    g_autoptr(QlPass) pass = begin_pass(chain);
    reset_schedule(1);
    schedule.first_load = 1;
    assert_takes(chain, pass, INTERVALS);
    g_assert_cmpuint(schedule.advanced, ==, (guint64)5 * (LINES + 1));
}

static void test_full_window(void)
{
    g_autoptr(MadeChain) chain = make(DETACHED, 0);
    made_add_intervals(chain, 2 * (WINDOW + 2), 8, QL_BATCH_BYTES / 16);
    g_autoptr(QlPass) pass = begin_pass(chain);
    reset_schedule(1);
    schedule.has_threads = true;
    g_assert_no_errno(sem_init(&schedule.window_is_full, 0, 0));
    assert_takes(chain, pass, chain->intervals->len);
    sem_destroy(&schedule.window_is_full);
}

typedef enum {
    TOO_SOON,
    NEAR_END,
    SIGNED,
    ENCRYPTED,
    CONVERTED,
    ANCHORED,
    NEEDS_TEXT,
    NO_SPARE_THREAD,
    OBSTACLES
} Obstacle;

static void test_stays_alone(void)
{
    for (Obstacle obstacle = 0; obstacle <= OBSTACLES; obstacle++) {
        g_autoptr(MadeChain) chain = make(DETACHED, 1);
        g_autoptr(QlPass) pass = begin_pass(chain);
        pass->alone_from = obstacle == TOO_SOON;
        chain->listed.has_end = obstacle == NEAR_END;
        chain->listed.end = (QlMark){.bytes = HOLE - 1, .tags = chain->tag_file->len};
        chain->listed.scheme.signature = obstacle == SIGNED;
        chain->listed.scheme.cipher = obstacle == ENCRYPTED;
        if (obstacle == CONVERTED)
            ql_reader_set_undo(pass->reader, QL_UNDO_CRLF);
        pass->anchor = obstacle == ANCHORED ? ql_anchor_check_new(NULL) : NULL;
        pass->listener.needs_text = obstacle == NEEDS_TEXT;
        chain->work.spare_threads = obstacle != NO_SPARE_THREAD;
        reset_schedule(9);
        assert_takes(chain, pass, obstacle == OBSTACLES);
        g_assert_cmpuint(schedule.created, ==, obstacle == OBSTACLES);
        g_clear_pointer(&pass->anchor, ql_anchor_check_free);
    }
}

static void assert_batch(MadeChain *chain, guint64 from, guint steps, bool is_last)
{
    g_autoptr(QlReader) reader = text_reader(chain->log, 0);
    QlParallelBatch batch;
    ql_parallel_batch_init(&batch);
    if (chain->listed.layout == QL_LAYOUT_INLINE) {
        ql_parallel_batch_plan(&batch, from, NULL);
        ql_parallel_batch_load_inline(&batch, reader, &chain->listed.id);
    } else {
        g_autoptr(QlTagFile) tag_file = ql_tag_file_new(&chain->work, &chain->listed, 0);
        ql_parallel_batch_plan(&batch, from, tag_file);
        ql_parallel_batch_load_detached(&batch, reader);
    }
    g_assert_cmpuint(batch.steps->len, ==, steps);
    g_assert_cmpint(batch.is_last, ==, is_last);
    for (guint i = 0; i < steps; i++) {
        const QlBatchStep *step = &g_array_index(batch.steps, QlBatchStep, i);
        QlSpan text = ql_parallel_batch_text(&batch, step);
        g_assert_cmpmem(text.data, text.length, chain->log->str + step->offset, step->mark.length);
    }
    ql_parallel_batch_clear(&batch);
    reset_schedule(0);
}

static void test_batch_detached(void)
{
    reset_schedule(0);
    g_autoptr(MadeChain) chain = make(DETACHED, 6);
    assert_batch(chain, 0, 5, false);
    g_string_truncate(chain->log, made_interval(chain, 3)->offset - 1);
    assert_batch(chain, 0, 2, true);
}

static void test_batch_without_close(void)
{
    reset_schedule(0);
    g_autoptr(MadeChain) chain = make(DETACHED, 1);
    made_end(chain, QL_MARK_CLOSE);
    assert_batch(chain, 0, 1, true);
}

static void test_batch_full_of_tags(void)
{
    reset_schedule(0);
    g_autoptr(MadeChain) chain = make(DETACHED, 0);
    made_add_intervals(chain, 3, 15000, 1);
    assert_batch(chain, 0, 2, false);
}

static void test_batch_long_line(gconstpointer layout)
{
    reset_schedule(0);
    g_autoptr(MadeChain) chain = make(layout, 0);
    made_add_intervals(chain, 1, 1, 10);
    made_add_intervals(chain, 1, 1, QL_INTERVAL_MAX_BYTES + 1);
    assert_batch(chain, made_interval(chain, 0)->offset, 1, true);
}

static void test_batch_bounds(void)
{
    reset_schedule(0);
    g_autoptr(MadeChain) chain = make(INLINE, 6);
    const MadeInterval *fifth = made_interval(chain, 4);
    size_t checkpoint = fifth->offset + fifth->text->len;
    assert_batch(chain, checkpoint - QL_BATCH_BYTES, 4, false);
    assert_batch(chain, checkpoint - QL_BATCH_BYTES + 1, 5, false);
    assert_batch(chain, checkpoint, 2, false);
    assert_batch(chain, checkpoint + 1, 1, false);
    assert_batch(chain, chain->log->len, 0, true);
    schedule.failing_load = 2;
    assert_batch(chain, checkpoint, 0, true);
}

/* The first two changes are to the checkpoint itself, and the last is to its text. */
static void test_batch_garbled_checkpoint(void)
{
    const char *const changes[][2] = {
        {" commit=", " more=1 commit="}, {"chain=07", "chain=08"}, {"xx", "xxx"}};
    reset_schedule(0);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(MadeChain) chain = make(INLINE, 0);
        made_add_intervals(chain, 3, 2, 10);
        text_replace(chain->log, made_interval(chain, 1)->offset, changes[i][0], changes[i][1]);
        assert_batch(chain, 1, 1, true);
        if (i < 2)
            assert_batch(chain, made_interval(chain, 1)->offset, 0, true);
    }
}

static void test_batch_no_checkpoint(void)
{
    reset_schedule(0);
    g_autoptr(MadeChain) chain = make(INLINE, 0);
    made_add_intervals(chain, 2, 2, 10);
    g_string_append(chain->log, made_end(chain, QL_MARK_CLOSE)->line->str);
    assert_batch(chain, 1, 2, true);
    g_string_truncate(chain->log, made_interval(chain, 2)->offset - 1);
    assert_batch(chain, 1, 1, true);
}

static void add_for_layouts(const char *name, GTestDataFunc test)
{
    for (QlLayout layout = 0; layout < 2; layout++) {
        g_autofree char *path = g_strdup_printf("%s/%s", name, ql_layout_name(layout));
        g_test_add_data_func(path, GUINT_TO_POINTER(layout), test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_layouts("/prove/parallel/intact", test_intact);
    add_for_layouts("/prove/parallel/changed-text", test_changed_text);
    add_for_layouts("/prove/parallel/garbled-checkpoint", test_garbled_checkpoint);
    add_for_layouts("/prove/parallel/lying-count", test_lying_count);
    add_for_layouts("/prove/parallel/after-error", test_after_error);
    g_test_add_func("/prove/parallel/changed-tag", test_changed_tag);
    g_test_add_func("/prove/parallel/junk-in-tag-file", test_junk_in_tag_file);
    g_test_add_func("/prove/parallel/inserted-line", test_inserted_line);
    g_test_add_func("/prove/parallel/no-batch-after-refusal", test_no_batch_after_refusal);
    g_test_add_func("/prove/parallel/lying-position", test_lying_position);
    g_test_add_func("/prove/parallel/past-head", test_past_head);
    g_test_add_func("/prove/parallel/shares-keys", test_shares_keys);
    g_test_add_func("/prove/parallel/full-window", test_full_window);
    g_test_add_func("/prove/parallel/stays-alone", test_stays_alone);
    g_test_add_func("/prove/batch/detached", test_batch_detached);
    g_test_add_func("/prove/batch/without-close", test_batch_without_close);
    g_test_add_func("/prove/batch/full-of-tags", test_batch_full_of_tags);
    add_for_layouts("/prove/batch/long-line", test_batch_long_line);
    g_test_add_func("/prove/batch/bounds", test_batch_bounds);
    g_test_add_func("/prove/batch/garbled-checkpoint", test_batch_garbled_checkpoint);
    g_test_add_func("/prove/batch/no-checkpoint", test_batch_no_checkpoint);
    return g_test_run();
}
