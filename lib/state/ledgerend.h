/* Finds where a ledger really ends. A record is appended before its key is erased, so the ledger
 * can be ahead of its key file; after a power loss it can also be behind. */
#ifndef QL_STATE_LEDGEREND_H
#define QL_STATE_LEDGEREND_H

#include "state/dir.h"
#include "state/ledgerkey.h"

typedef struct {
    bool moved;    /* the key was behind */
    bool torn;     /* stray bytes follow the last record */
    bool ended;    /* the last record is `end` */
    bool broken;   /* records are missing */
    bool headless; /* even the volume's first record is gone, which no power loss explains */
} QlLedgerEnd;

/* Moves the key past every authentic record. Changes no file. Leaves errno set when it fails. */
bool ql_ledger_find_end(const QlDir *dir, QlLedgerKey *key, QlLedgerEnd *end);

#endif
