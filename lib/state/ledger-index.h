/* What a snapshot's ledger says of each log, for choosing what to export or to prune. No key is
 * used, so none of it is proven. */
#ifndef QL_STATE_LEDGER_INDEX_H
#define QL_STATE_LEDGER_INDEX_H

#include "format/mark.h"
#include "format/timeline.h"
#include "io/evidence.h"

typedef struct {
    guint64 length;
    guint32 first;
} QlAdoptedText;

typedef struct {
    QlId id, prev;
    QlLayout layout;
    QlScheme scheme;
    guint64 offset;
    gint64 time; /* of its opening, by the host's clock */
    QlStamp opened, ended;
    guint64 first_volume, last_volume; /* that have a record or a head of it */
    guint number;                      /* among its log's chains, from 0 */
    bool is_ended, has_end;            /* in the ledger; and `end` is its close or head */
    QlMark end;
    GArray *adopted; /* of QlAdoptedText; NULL if there is none */
} QlIndexedChain;

typedef struct {
    char *name;
    GPtrArray *chains; /* of QlIndexedChain, oldest first */
    GPtrArray *files;  /* of QlListed: those that may be its own */
} QlIndexedLog;

typedef struct {
    guint64 number;
    gint64 time;
    QlStamp opened;
    bool has_body; /* more than its first record */
} QlIndexedVolume;

typedef struct {
    QlTimeline *timeline;
    GArray *volumes;       /* of QlIndexedVolume */
    GHashTable *logs;      /* name to QlIndexedLog */
    GHashTable *chains;    /* QlId to QlIndexedChain */
    guint64 daemon_volume; /* that of the last beat of a daemon, or 0 */
} QlLedgerIndex;

QlLedgerIndex *ql_ledger_index_new(const QlEvidence *snapshot, GError **error);
void ql_ledger_index_free(QlLedgerIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLedgerIndex, ql_ledger_index_free)

#endif
