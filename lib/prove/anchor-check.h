/* Holds an audit against its anchor. Whoever has an old copy of the state can seal any history from
 * there on, and can even find other lines with the same tags. So the text itself is hashed. */
#ifndef QL_PROVE_ANCHOR_CHECK_H
#define QL_PROVE_ANCHOR_CHECK_H

#include "format/anchor.h"
#include "prove/ledger.h"

typedef struct QlAnchorCheck QlAnchorCheck;

/* `anchor` is NULL at the first audit. */
QlAnchorCheck *ql_anchor_check_new(const QlAnchor *anchor);
void ql_anchor_check_free(QlAnchorCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAnchorCheck, ql_anchor_check_free)

/* These do nothing with NULL. Each chain is given by one thread, and a mark before its entries. */
void ql_anchor_check_take_record(QlAnchorCheck *check, const QlRecord *record);
void ql_anchor_check_take_mark(QlAnchorCheck *check, const QlId *id, const QlMark *mark);
void ql_anchor_check_take_entries(QlAnchorCheck *check, const QlId *id, QlSpan text, guint64 lines);
/* Gives the ledger what the anchor knows of each log, which root can prune from it by hand. */
void ql_anchor_check_add_logs(const QlAnchorCheck *check, QlCheckedLedger *ledger);

/* These two add what differs to the flaws. `is_damaged` says that the chain's file is contradicted.
 */
void ql_anchor_check_chain(QlAnchorCheck *check, const QlListedLog *log, const QlListedChain *chain,
                           bool is_damaged, QlFlaws *flaws);
void ql_anchor_check_volumes(QlAnchorCheck *check, QlCheckedLedger *ledger);

/* After all of those: the anchor for the next audit, or NULL if the old one must stay. */
QlAnchor *ql_anchor_check_next(const QlAnchorCheck *check, const QlCheckedLedger *ledger,
                               const QlKey *key);

#endif
