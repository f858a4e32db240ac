/* Checking tagged messages as they arrive, with keys that only move forward. All calls are
 * thread-safe. */
#ifndef QUICKLOG_COLLECTOR_H
#define QUICKLOG_COLLECTOR_H

#include <quicklog/stream.h>

G_BEGIN_DECLS

/* Lets the collector with this state directory check the sender of a `stream` key, and then erases
 * the key's file. A running collector takes it up at its next tick. Returns the sender's host. */
QL_API char *ql_collector_enrol(const char *state_dir, const char *key_path, GError **error);

typedef struct QlCollector QlCollector;

/* Returns this process's one collector for the directory, with a new reference. A gap is reported
 * once it has been open for `gap_timeout` seconds, and a stream once it has proven nothing for
 * `max_silence` seconds (0: three of its beats and five seconds). Another process that has it gives
 * QL_ERROR_BUSY. It starts no thread. */
QL_API QlCollector *ql_collector_open(const char *state_dir, guint gap_timeout, guint max_silence,
                                      GError **error);
/* Drops a reference. The last one saves where each sender stands. */
QL_API void ql_collector_close(QlCollector *collector);

typedef enum {
    QL_ARRIVAL_INTACT,    /* its tag is right */
    QL_ARRIVAL_PENDING,   /* it is under an aggregate, whose checkpoint will tell */
    QL_ARRIVAL_CONTROL,   /* an authentic control message */
    QL_ARRIVAL_DUPLICATE, /* its key has been used and erased, so it was not checked */
    QL_ARRIVAL_UNKNOWN,   /* its sender is not enrolled, or its chain has not been announced */
    QL_ARRIVAL_UNSEALED,  /* it has no seal */
    QL_ARRIVAL_FOREIGN,   /* one enrolled host sealed it, but it names another */
    QL_ARRIVAL_TAMPERED,
} QlArrival;
/* "intact", "pending", and so on. */
QL_API const char *ql_arrival_name(QlArrival arrival);

/* Give each message once. `sender`, unless it is NULL, receives the host whose seal was checked, or
 * NULL; that name lasts as long as the collector. */
QL_API QlArrival ql_collector_check(QlCollector *collector, const QlMessage *message,
                                    const char **sender);

typedef struct {
    /* "gap", "changed" (an aggregate failed), "silent", "resumed", "unchecked" (messages passed
     * while the collector did not know of them) or "error" (its own state). */
    const char *kind;
    const char *host, *stream; /* either may be NULL */
    const char *message;       /* printable */
} QlEvent;

/* Call it every second. It notices gaps and silence, and saves its keys over the old ones. */
QL_API void ql_collector_tick(QlCollector *collector);
/* The next event, or NULL. Poll it. */
QL_API QlEvent *ql_collector_take_event(QlCollector *collector);
QL_API void ql_event_free(QlEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlEvent, ql_event_free)

G_END_DECLS

#endif
