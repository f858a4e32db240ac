/* The parts of `quicklog watch`. A look is one audit: of everything, or of the recent chains. */
#ifndef QL_CLI_WATCH_H
#define QL_CLI_WATCH_H

#include "args.h"
#include "print-json.h"
#include "scratch.h"

/* A finding that has been told, and has not cleared. */
typedef struct {
    QlVerdict verdict;
    char *kind, *log;
    bool in_full, in_recent; /* the last look of that scope had it */
    guint64 extent;          /* in the look that is being taken */
    guint64 told, noticed;   /* its extent when it was last told, and last counted as new */
} OpenFinding;

typedef struct {
    const Args *args;
    Scratch *scratch;
    QlKey *key;
    char *anchor;
    GStrv pull, exec; /* NULL if not given */
    gint64 interval, rescan, timeout;

    GHashTable *open_findings; /* of OpenFinding */
    GHashTable *logs;          /* each name to its entries at the last full look, as guint64 */
    GQueue alerts;             /* of json_object: events that --exec has not taken yet */
    GError *failure;           /* of the last look */

    guint64 looks, failures;
    gint64 looked, succeeded, rescanned, snapshot; /* times; 0 for never */
    double duration;
} Watch;

/* watch-loop.c */

/* Looks that many times, or with 0 for ever, and returns the exit code. */
int watch_loop(Watch *watch, guint64 count, GError **error);

/* watch-look.c */

/* Of everything if `since` is QL_NO_TIME. */
QlReport *watch_look(const Watch *watch, gint64 since, GError **error);

/* watch-events.c */

GHashTable *watch_open_findings_new(void);
json_object *watch_event_new(const Watch *watch, const char *event);
/* Whether it has a finding that does not stand yet, or that has doubled. */
bool watch_has_new_finding(const Watch *watch, const QlReport *report);
/* Prints what has changed. */
void watch_take_report(Watch *watch, const QlReport *report, bool is_full);
/* Takes the error. */
void watch_take_failure(Watch *watch, GError *failure);
/* The exit code for what stands, for one log or with NULL for all. */
int watch_status(const Watch *watch, const char *log);
const char *watch_status_name(int status);

/* watch-exec.c */

/* Prints the event, and keeps it for --exec. */
void watch_alert(Watch *watch, json_object *event);
void watch_run_alerts(Watch *watch);

/* watch-metrics.c */

QL_CHECKED bool watch_check_metrics(const Watch *watch, GError **error);
QL_CHECKED bool watch_write_metrics(const Watch *watch, GError **error);

#endif
