/* The ledger of a state directory, shared by threads and processes. Its keys are in memory only
 * while it is locked. */
#ifndef QL_STATE_LEDGER_H
#define QL_STATE_LEDGER_H

#include "state/dir.h"
#include "state/ledgerkey.h"

typedef struct QlLedger QlLedger;

/* Writes the key files and volume 1 of a new installation. */
bool ql_ledger_create(const QlDir *dir, const QlKey *audit, QlAuditor auditor, GError **error);

QlLedger *ql_ledger_new(const QlDir *dir, GError **error);
void ql_ledger_free(QlLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLedger, ql_ledger_free)

/* Locks the ledger, and mends what a kill or a power loss left at its end. */
bool ql_ledger_lock(QlLedger *ledger, GError **error);
/* Locks it and changes nothing. Succeeds on a damaged key file too; the key is then NULL. */
bool ql_ledger_lock_to_read(QlLedger *ledger, GError **error);
void ql_ledger_unlock(QlLedger *ledger);

/* These need the lock. */

const QlLedgerKey *ql_ledger_key(const QlLedger *ledger);
/* Gives the record its place and time, in a new volume if one is due, and writes its text. */
bool ql_ledger_prepare(QlLedger *ledger, QlRecord *record, GString *text, GError **error);
/* Appends what was prepared and erases its key. After a failure the record may still count. */
bool ql_ledger_commit(QlLedger *ledger, const QlRecord *record, GString *text, GError **error);
/* Prepares and commits. */
bool ql_ledger_append(QlLedger *ledger, QlRecord *record, GError **error);

/* These do not. */

/* Locks, appends and unlocks. */
bool ql_ledger_add(QlLedger *ledger, QlRecord *record, GError **error);
/* These two are known once the ledger has been locked. */
QlAuditor ql_ledger_auditor(const QlLedger *ledger);
bool ql_ledger_is_public(const QlLedger *ledger);
/* The time of the last record that this process wrote, or -1. */
gint64 ql_ledger_last_time(const QlLedger *ledger);
/* Stands for all that this process has appended so far. */
guint64 ql_ledger_ticket(const QlLedger *ledger);
bool ql_ledger_is_synced(const QlLedger *ledger, guint64 ticket);
/* Makes it durable. One sync serves every ticket issued before it. */
bool ql_ledger_sync(QlLedger *ledger, guint64 ticket, GError **error);

#endif
