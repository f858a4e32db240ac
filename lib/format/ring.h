/* The public keys of a series that are known so far. */
#ifndef QL_FORMAT_RING_H
#define QL_FORMAT_RING_H

#include "format/keytree.h"
#include "format/statement.h"

typedef struct QlRing QlRing;

/* `opening` is what the series' authentic opening announces. */
QlRing *ql_ring_new(QlSignature signature, const QlKeyList *opening);
/* Of the volumes, from a key of kind public. */
QlRing *ql_ring_of_key(const QlKey *key);
void ql_ring_free(QlRing *ring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlRing, ql_ring_free)

bool ql_ring_knows(const QlRing *ring, guint64 serial);
/* Whether the statement is authentic. If so, the keys that it announces become known. */
bool ql_ring_admit(QlRing *ring, const QlStatement *statement);

/* The rings of a ledger that is read in order. */
typedef struct {
    QlRing *volumes;
    QlRing *records; /* of the last volume that was opened, or NULL */
    guint64 volume;
} QlLedgerRings;

void ql_ledger_rings_clear(QlLedgerRings *rings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QlLedgerRings, ql_ledger_rings_clear)
/* As ql_ring_admit(), for a statement of the ledger. */
bool ql_ledger_rings_admit(QlLedgerRings *rings, const QlStatement *statement);
/* The same for a record or the ledger's head. Gives its statement. */
bool ql_ledger_rings_admit_record(QlLedgerRings *rings, const QlRecord *record,
                                  QlStatement *statement);

#endif
