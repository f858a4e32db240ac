#include "quicklog-ticker.h"

#include "quicklog-daemon.h"

#include <apphook.h>
#include <mainloop-worker.h>

#define TICK_MILLISECONDS 1000
/* After its pre-shutdown hooks the daemon works on for this long, and logs that it stops. */
#define GRACE_MILLISECONDS 100
#define MARGIN_MILLISECONDS 10

typedef struct {
    LogPipe *pipe;
    const QlTickerCallbacks *callbacks;
} Member;

static GArray *members;
static struct iv_timer tick_timer, stop_timer;

static void tick_all(gpointer cookie G_GNUC_UNUSED)
{
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        member->callbacks->tick(member->pipe);
    }
    if (members->len)
        ql_daemon_start_timer(&tick_timer, TICK_MILLISECONDS);
}

/* No hook runs between the end of the workers and the pipes' deinit(), which comes in any order.
 * But the daemon queues that deinit() until no job is left, and the queue is in order. So a job of
 * ours keeps the queue waiting, from just before the daemon adds to it until just after, and
 * finish_all() is ahead in it. If the timing fails, a late message merely opens another chain. */

static void finish_all(gpointer cookie G_GNUC_UNUSED)
{
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        member->callbacks->finish(member->pipe);
    }
}

static void release_queue(gpointer cookie G_GNUC_UNUSED)
{
    main_loop_worker_job_complete();
}

static void hold_queue(gpointer cookie G_GNUC_UNUSED)
{
    main_loop_worker_job_start();
    main_loop_worker_sync_call(finish_all, NULL);
    stop_timer.handler = release_queue;
    ql_daemon_start_timer(&stop_timer, MARGIN_MILLISECONDS);
}

static void begin_to_stop(gint hook G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
    stop_timer.handler = hold_queue;
    if (members->len)
        ql_daemon_start_timer(&stop_timer, GRACE_MILLISECONDS - 1);
}

static void set_up(void)
{
    members = g_array_new(FALSE, FALSE, sizeof(Member));
    IV_TIMER_INIT(&tick_timer);
    IV_TIMER_INIT(&stop_timer);
    tick_timer.handler = tick_all;
    register_application_hook(AH_PRE_SHUTDOWN, begin_to_stop, NULL, AHM_RUN_ONCE);
}

void ql_ticker_add(LogPipe *pipe, const QlTickerCallbacks *callbacks)
{
    Member member = {pipe, callbacks};

    if (!members)
        set_up();
    g_array_append_val(members, member);
    ql_daemon_start_timer(&tick_timer, 0);
}

void ql_ticker_remove(LogPipe *pipe)
{
    for (guint i = 0; members && i < members->len; i++) {
        if (g_array_index(members, Member, i).pipe == pipe)
            g_array_remove_index(members, i);
    }
}

static gboolean deinit(LogPipe *pipe)
{
    ql_ticker_remove(pipe);
    return log_parser_deinit_method(pipe);
}

void ql_ticker_init_parser(LogParser *parser, GlobalConfig *cfg, gboolean (*init)(LogPipe *),
                           LogPipe *(*clone)(LogPipe *), void (*free_fn)(LogPipe *))
{
    log_parser_init_instance(parser, cfg);
    parser->super.init = init;
    parser->super.deinit = deinit;
    parser->super.clone = clone;
    parser->super.free_fn = free_fn;
}

GPtrArray *ql_ticker_pipes(const QlTickerCallbacks *callbacks)
{
    GPtrArray *pipes = g_ptr_array_new();

    for (guint i = 0; members && i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (member->callbacks == callbacks)
            g_ptr_array_add(pipes, member->pipe);
    }
    return pipes;
}
