/* When to look, and at how much. */
#include "command.h"
#include "print.h"
#include "watch.h"

#include <time.h>

/* Recent looks overlap by this much, for clocks that drift or are put right. */
#define OVERLAP_SECONDS 300

typedef struct {
    gint64 since;      /* where the next recent look starts; QL_NO_TIME if it must be full */
    gint64 rescan_due; /* by the monotonic clock */
} Schedule;

static void tell_look(const Watch *watch, const QlReport *report, gint64 since)
{
    json_object *event = watch_event_new(watch, "look");
    put_text(event, "scope", since == QL_NO_TIME ? "full" : "recent");
    put_text(event, "verdict", watch_status_name(watch_status(watch, NULL)));
    put_count(event, "findings", g_hash_table_size(watch->open_findings));
    put_count(event, "entries", report->entries);
    put_time(event, "since", since);
    put_time(event, "snapshot", report->time);
    put_text(event, "challenge", report->challenge);
    print_json(stdout, event);
}

/* After a new finding the next look is full, so that it still stands once its chain is old. */
static void take_report(Watch *watch, Schedule *schedule, const QlReport *report)
{
    bool is_full = schedule->since == QL_NO_TIME;
    bool has_new_finding = watch_has_new_finding(watch, report);
    watch_take_report(watch, report, is_full);
    watch->succeeded = watch->looked;
    watch->rescanned = is_full ? watch->looked : watch->rescanned;
    watch->snapshot = report->time == QL_NO_TIME ? watch->snapshot : report->time;
    tell_look(watch, report, schedule->since);
    schedule->since = report->time == QL_NO_TIME || (has_new_finding && !is_full)
                          ? QL_NO_TIME
                          : MIN(report->time, watch->looked) - OVERLAP_SECONDS;
}

/* A snapshot from before the recent window proves nothing in it. A collector's recent files may
 * only seem to lack what the older ones have, or have been rotated away since they were chosen. */
static bool is_too_narrow(const Watch *watch, const QlReport *report, gint64 since)
{
    if (since == QL_NO_TIME)
        return false;
    if (args_has(watch->args, "stream") && (!report || watch_has_new_finding(watch, report)))
        return true;
    return report && report->time != QL_NO_TIME && report->time < since;
}

static QlReport *look_far_enough(const Watch *watch, Schedule *schedule, GError **error)
{
    g_autoptr(QlReport) report = watch_look(watch, schedule->since, error);
    if (!is_too_narrow(watch, report, schedule->since))
        return g_steal_pointer(&report);
    g_clear_error(error);
    schedule->since = QL_NO_TIME;
    return watch_look(watch, schedule->since, error);
}

static void look(Watch *watch, Schedule *schedule, gint64 start)
{
    if (start >= schedule->rescan_due)
        schedule->since = QL_NO_TIME;
    watch->looked = time(NULL);
    watch->looks++;
    GError *failure = NULL;
    g_autoptr(QlReport) report = look_far_enough(watch, schedule, &failure);
    watch->duration = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (report && schedule->since == QL_NO_TIME)
        schedule->rescan_due = start + watch->rescan * G_USEC_PER_SEC;
    if (report)
        take_report(watch, schedule, report);
    else
        watch_take_failure(watch, failure);
}

static void wait_for_next(const Watch *watch, const Schedule *schedule, gint64 start)
{
    gint64 next = start + watch->interval * G_USEC_PER_SEC;
    if (schedule->rescan_due > start)
        next = MIN(next, schedule->rescan_due);
    for (gint64 left; (left = next - g_get_monotonic_time()) > 0;)
        g_usleep((gulong)MIN(left, G_MAXINT));
}

/* An alert goes out even if nothing can be printed, and a full disk stops no watch. */
static bool publish(Watch *watch, GError **error)
{
    bool is_printed = print_flush(error);
    watch_run_alerts(watch);
    g_autoptr(GError) failure = NULL;
    if (!watch_write_metrics(watch, &failure))
        print_problem("%s", failure->message);
    return is_printed;
}

int watch_loop(Watch *watch, guint64 count, GError **error)
{
    Schedule schedule = {QL_NO_TIME};
    for (;;) {
        gint64 start = g_get_monotonic_time();
        look(watch, &schedule, start);
        if (!publish(watch, error))
            return EXIT_ERROR;
        if (watch->looks == count)
            break;
        wait_for_next(watch, &schedule, start);
    }
    int status = watch_status(watch, NULL);
    if (status == EXIT_ERROR)
        g_propagate_error(error, g_steal_pointer(&watch->failure));
    return status;
}
