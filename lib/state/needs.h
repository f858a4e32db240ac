/* The evidence that pruning must leave: what audits from some time on need, and what proves the
 * text that is still on the disk. Whatever is in doubt is needed. */
#ifndef QL_STATE_NEEDS_H
#define QL_STATE_NEEDS_H

#include "state/ledger-index.h"

typedef struct {
    guint64 first_recent; /* this volume and all later ones are needed for their age */
    GHashTable *volumes;  /* a set of the numbers of the older ones that are needed */
    GHashTable *tags;     /* a set of the QlIndexedChain in those whose tag files are needed */
} QlNeeds;

QlNeeds *ql_needs_new(const QlLedgerIndex *index, const QlEvidence *snapshot, gint64 before);
void ql_needs_free(QlNeeds *needs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlNeeds, ql_needs_free)

bool ql_needs_volume(const QlNeeds *needs, guint64 volume);
bool ql_needs_tags(const QlNeeds *needs, const QlIndexedChain *chain);
/* Without its slot, a log's next chain would pass for its first. */
bool ql_needs_slot(const QlNeeds *needs, const QlIndexedLog *log);

#endif
