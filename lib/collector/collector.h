#ifndef QL_COLLECTOR_COLLECTOR_H
#define QL_COLLECTOR_COLLECTOR_H

#include "state/dir.h"
#include "verify/stream/judge.h"

struct QlCollector {
    guint references; /* under the registry's lock */
    QlDir *dir;
    QlFd presence, lock;

    GMutex mutex; /* for all that follows */
    gint64 gap_timeout, max_silence;
    QlCensus *census;
    GQueue events;
    GHashTable *held; /* see check.c */
    gsize held_bytes;
    bool has_new_chain;
    guint64 new_label;

    GHashTable *senders; /* by their files' names; NULL for one that is damaged */
    gint64 listed_mtime, saved_at;
    bool was_killed; /* the senders' files are behind what was checked */
    bool is_failing; /* to save, which has been said */
};

/* collector.c */

/* `sender` and `flow` may be NULL. */
void ql_collector_tell(QlCollector *collector, const char *kind, const QlSender *sender,
                       const QlFlow *flow, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* check.c */

extern const QlCensusCalls ql_collector_calls;
GHashTable *ql_held_new(void);
void ql_held_expire(QlCollector *collector);

/* upkeep.c */

/* Reports the gaps and silences that have lasted, and erases the keys that are no longer needed. */
void ql_upkeep_sender(QlCollector *collector, QlSender *sender);

/* roster.c */

/* Takes up the senders that have been enrolled, and drops those whose files are gone. */
void ql_roster_update(QlCollector *collector);
/* Returns whether all that has changed is saved. */
bool ql_roster_save(QlCollector *collector, bool durably);

#endif
