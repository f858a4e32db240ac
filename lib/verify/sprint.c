#include "verify/sprint.h"

#include "crypto/secret.h"
#include "verify/interval.h"
#include "verify/lap.h"
#include "verify/observe.h"

#include <pthread.h>

/* A chain's keys come one after another, which more threads than this would only wait for. */
#define MOST_RUNNERS 4
/* Walked alone before each sprint, so that damage wastes less than it took to reach. */
#define RUN_UP ((guint64)2 << 20)
/* How many checked laps may wait for an earlier one. */
#define WINDOW 16

/* The chain's state after a position, and how far into the log that was. */
typedef struct {
    QlBlock state;
    guint64 position, offset;
} Known;

typedef struct {
    GArray *steps; /* NULL until its lap is checked */
    bool is_last;
    QlBlock state; /* after them */
} Result;

typedef struct {
    QlWalker *walker;
    QlTrail *trail;
    pthread_mutex_t dealing; /* guards the trail and `planned`, and is taken first */
    guint64 planned;

    pthread_mutex_t mutex; /* guards the walker, and all below */
    pthread_cond_t taken_in;
    guint runners;
    Known known[MOST_RUNNERS]; /* to each runner */
    guint64 dealt, taken;
    Result results[WINDOW];
    bool is_ending, is_over;
    guint64 offset, next_leg; /* of the walker's spot */
} Sprint;

static bool deal(Sprint *sprint, QlLap *lap, guint64 *number)
{
    pthread_mutex_lock(&sprint->dealing);
    pthread_mutex_lock(&sprint->mutex);
    while (!sprint->is_ending && sprint->dealt - sprint->taken == WINDOW)
        pthread_cond_wait(&sprint->taken_in, &sprint->mutex);
    bool is_dealt = !sprint->is_ending && !sprint->walker->audit_case->is_stopped;
    *number = sprint->dealt;
    sprint->dealt += is_dealt;
    pthread_mutex_unlock(&sprint->mutex);
    if (is_dealt) {
        ql_lap_plan(lap, sprint->planned, sprint->trail);
        sprint->planned = lap->to;
    }
    pthread_mutex_unlock(&sprint->dealing);
    return is_dealt;
}

/* Runs the chain on to the step from the nearest state that any runner has. Each position takes at
 * least a byte of the log, which bounds what a forged one can cost. */
static bool reach(Sprint *sprint, Known *own, const QlStep *step)
{
    pthread_mutex_lock(&sprint->mutex);
    for (guint i = 0; i < sprint->runners; i++)
        if (sprint->known[i].position > own->position &&
            sprint->known[i].position <= step->mark.since)
            *own = sprint->known[i];
    pthread_mutex_unlock(&sprint->mutex);
    if (step->mark.since < own->position || step->offset < own->offset ||
        step->mark.since - own->position > step->offset - own->offset)
        return false;
    ql_state_advance(&own->state, step->mark.since - own->position);
    own->position = step->mark.since;
    return true;
}

static bool check_step(Sprint *sprint, Known *own, const QlLap *lap, const QlStep *step)
{
    if (step->mark.since != own->position && !reach(sprint, own, step))
        return false;
    QlBlock state = own->state;
    if (ql_interval_check(sprint->walker->chain, &step->mark, ql_lap_text(lap, step),
                          ql_lap_tags(lap, step), &state) != QL_INTERVAL_GOOD)
        return false;
    *own = (Known){state, step->mark.pos, step->offset + step->mark.length};
    return true;
}

/* Each step was checked alone. Here it is shown to follow the one before, with no byte between. */
static bool take_step(Sprint *sprint, const QlStep *step)
{
    QlWalker *walker = sprint->walker;
    bool is_at_end = walker->chain->has_end && walker->spot.position == walker->chain->end.since;
    if (is_at_end || step->offset != sprint->offset ||
        !ql_spot_leads_to(&walker->spot, &step->mark))
        return false;
    ql_walker_take_unread(walker, &step->mark, step->control);
    sprint->offset += step->mark.length + step->control;
    sprint->next_leg = step->next_leg;
    return true;
}

static void take_result(Sprint *sprint, const Result *result)
{
    QlWalker *walker = sprint->walker;
    guint64 before = walker->spot.position;
    guint count = 0;
    while (count < result->steps->len &&
           take_step(sprint, &g_array_index(result->steps, QlStep, count)))
        count++;
    if (count < result->steps->len)
        ql_state_advance(&walker->state, walker->spot.position - before);
    else if (count > 0)
        walker->state = result->state;
    sprint->is_over = result->is_last || count < result->steps->len;
}

static void hand_in(Sprint *sprint, guint64 number, const QlLap *lap, const Known *own)
{
    pthread_mutex_lock(&sprint->mutex);
    sprint->results[number % WINDOW] = (Result){g_array_copy(lap->steps), lap->is_last, own->state};
    for (Result *next; (next = &sprint->results[sprint->taken % WINDOW])->steps; sprint->taken++) {
        if (!sprint->is_over)
            take_result(sprint, next);
        g_clear_pointer(&next->steps, g_array_unref);
    }
    sprint->is_ending |= sprint->is_over || lap->is_last;
    pthread_cond_broadcast(&sprint->taken_in);
    pthread_mutex_unlock(&sprint->mutex);
}

static void check_lap(Sprint *sprint, QlLap *lap, Known *own, Known *shared)
{
    const QlWalker *walker = sprint->walker;
    if (sprint->trail)
        ql_lap_load_detached(lap, walker->reader);
    else
        ql_lap_load_inline(lap, walker->reader, &walker->chain->id);
    for (guint i = 0; i < lap->steps->len; i++) {
        Known after = *own;
        if (check_step(sprint, &after, lap, &g_array_index(lap->steps, QlStep, i)))
            *own = after;
        else
            ql_lap_cut(lap, i);
        pthread_mutex_lock(&sprint->mutex);
        *shared = *own;
        pthread_mutex_unlock(&sprint->mutex);
    }
}

static void *run(void *data)
{
    Sprint *sprint = data;
    pthread_mutex_lock(&sprint->mutex);
    Known *shared = &sprint->known[sprint->runners++];
    Known own = *shared;
    pthread_mutex_unlock(&sprint->mutex);
    QlLap lap;
    ql_lap_init(&lap);
    for (guint64 number; deal(sprint, &lap, &number);) {
        check_lap(sprint, &lap, &own, shared);
        hand_in(sprint, number, &lap, &own);
    }
    ql_lap_clear(&lap);
    ql_secret_wipe(&own, sizeof own);
    return NULL;
}

static guint borrow_threads(QlCase *audit_case)
{
    guint spare = audit_case->spare_threads;
    while (!atomic_compare_exchange_weak(&audit_case->spare_threads, &spare,
                                         spare - MIN(spare, MOST_RUNNERS - 1)))
        ;
    return MIN(spare, MOST_RUNNERS - 1);
}

static void run_with(QlWalker *walker, QlTrail *trail, guint helpers)
{
    guint64 offset = ql_reader_offset(walker->reader);
    Sprint sprint = {walker,
                     trail,
                     PTHREAD_MUTEX_INITIALIZER,
                     offset,
                     PTHREAD_MUTEX_INITIALIZER,
                     PTHREAD_COND_INITIALIZER,
                     .offset = offset,
                     .next_leg = trail ? ql_trail_offset(trail) : 0};
    for (guint i = 0; i < MOST_RUNNERS; i++)
        sprint.known[i] = (Known){walker->state, walker->spot.position, offset};
    pthread_t threads[MOST_RUNNERS];
    guint started = 0;
    while (started < helpers && pthread_create(&threads[started], NULL, run, &sprint) == 0)
        started++;
    run(&sprint);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    ql_reader_seek(walker->reader, sprint.offset);
    if (trail)
        ql_trail_seek(trail, sprint.next_leg);
    ql_secret_wipe(&sprint, sizeof sprint);
}

static bool is_worth_it(const QlWalker *walker)
{
    const QlListedChain *chain = walker->chain;
    return ql_reader_offset(walker->reader) >= walker->alone_from + RUN_UP &&
           (!chain->has_end || chain->end.bytes >= walker->spot.bytes + RUN_UP) &&
           !chain->scheme.signature && chain->scheme.cipher == QL_CIPHER_NONE &&
           ql_reader_is_plain(walker->reader) && ql_observe_needs_no_text(walker);
}

void ql_sprint(QlWalker *walker, QlTrail *trail)
{
    guint helpers = is_worth_it(walker) ? borrow_threads(walker->audit_case) : 0;
    if (helpers == 0)
        return;
    run_with(walker, trail, helpers);
    walker->audit_case->spare_threads += helpers;
    walker->alone_from = ql_reader_offset(walker->reader);
}
