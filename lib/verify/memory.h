/* Holds an audit against its anchor. Whoever has an old copy of the state can seal any history from
 * there on, and can even find other lines with the same tags. So the text itself is hashed. */
#ifndef QL_VERIFY_MEMORY_H
#define QL_VERIFY_MEMORY_H

#include "format/anchor.h"
#include "verify/model.h"

/* Hashes a series of bytes, and compares its start with a known one on the way. */
typedef struct {
    QlDigest *digest;
    guint64 length;
    QlPrefix known;
    bool differs;
} QlTally;

typedef struct {
    guint64 number, records;
    QlHash opening;
    QlTally text;
} QlSeenVolume;

/* Only the thread that walks its chain touches one. */
typedef struct {
    QlAnchorChain known; /* with no entries, if the anchor does not have it */
    bool is_listed;      /* in this ledger */
    guint64 entries;
    gint64 began, next_began;
    QlTally text, times;
    bool is_redated; /* the interval in which `known` ends began at another time */
    bool may_advance;
} QlSeenChain;

struct QlMemory {
    const QlAnchor *anchor;              /* NULL at the first audit */
    GHashTable *known_volumes, *volumes; /* by number: the anchor's, and QlSeenVolume */
    GPtrArray *volume_list;
    GHashTable *chains; /* QlSeenChain by id */
    GPtrArray *chain_list;
    guint64 pruned; /* the last volume that this ledger has pruned */
    _Atomic bool is_contradicted;
};

/* memory.c. The three that take something in do nothing with NULL. */

QlMemory *ql_memory_new(const QlAnchor *anchor);
void ql_memory_free(QlMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlMemory, ql_memory_free)
void ql_memory_take_record(QlMemory *memory, const QlRecord *record);
/* A proven interval's mark comes before its entries. */
void ql_memory_take_mark(QlMemory *memory, const QlId *id, const QlMark *mark);
void ql_memory_take_entries(QlMemory *memory, const QlId *chain, QlSpan text, guint64 lines);
QlPrefix ql_tally_prefix(const QlTally *tally);

static inline bool ql_tally_is_short(const QlTally *tally)
{
    return tally->length < tally->known.length;
}

/* recall.c */

/* After the run's full walk. */
void ql_recall_run(QlCase *audit_case, QlRun *run, bool is_tampered);
/* After every walk. */
void ql_recall_ledger(QlCase *audit_case);
/* After the report: the anchor for the next audit, or NULL if the old one must stay. */
QlAnchor *ql_recall_next(const QlCase *audit_case);

#endif
