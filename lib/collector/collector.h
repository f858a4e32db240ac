#ifndef QL_COLLECTOR_COLLECTOR_H
#define QL_COLLECTOR_COLLECTOR_H

#include "prove/stream/messages.h"
#include "state/dir.h"

struct QlCollector {
    guint references; /* under the registry's lock */
    QlDir *dir;
    QlFd presence, lock;

    GMutex mutex; /* for all that follows */
    gint64 gap_timeout, max_silence;
    QlSenders *senders;
    GQueue events;
    GHashTable *held; /* see check.c */
    gsize held_bytes;
    bool has_new_chain;
    guint64 new_label;

    GHashTable *enrolled; /* by their files' names; NULL for one that is damaged */
    gint64 listed_mtime, saved_at;
    bool was_killed; /* the senders' files are behind what was checked */
    bool is_failing; /* to save, which has been said */
};

/* collector.c */

/* `sender` and `stream` may be NULL. */
void ql_collector_tell(QlCollector *collector, const char *kind, const QlSender *sender,
                       const QlReceivedStream *stream, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* check.c */

extern const QlSendersCalls ql_collector_calls;
GHashTable *ql_held_new(void);
void ql_held_expire(QlCollector *collector);

/* upkeep.c */

/* Reports the gaps and silences that have lasted, and erases the keys that are no longer needed. */
void ql_upkeep_sender(QlCollector *collector, QlSender *sender);

/* enrolled.c */

/* Takes up the senders that have been enrolled, and drops those whose files are gone. */
void ql_enrolled_update(QlCollector *collector);
/* Returns whether all that has changed is saved. */
bool ql_enrolled_save(QlCollector *collector, bool durably);

#endif
