/* Takes the entries that a pass proves: counts them, decrypts them, and hands them to the audit's
 * caller. */
#ifndef QL_AUDIT_ENTRY_TAKER_H
#define QL_AUDIT_ENTRY_TAKER_H

#include "audit/attempt.h"
#include "audit/decipher.h"

typedef struct {
    QlAttempt *attempt;
    QlAuditedRun *audited;
    QlPeriod sealed;      /* when the next entries were */
    QlDecipher *decipher; /* of the chain in hand, or NULL */
    bool has_noted_locked;
} QlEntryTaker;

QlPassListener ql_entry_taker_listener(QlEntryTaker *taker);
/* For QlWalk. */
void ql_entry_taker_hear_damage(gpointer taker, const QlPassAt *at, gint64 before);
/* Comes after the pass, which may have stopped within a chain. */
void ql_entry_taker_finish(QlEntryTaker *taker);

#endif
