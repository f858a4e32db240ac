/* One crash is one thing to accept, however many chains it has left in doubt. */
#ifndef QL_PROVE_CRASH_H
#define QL_PROVE_CRASH_H

#include "prove/chain.h"
#include "prove/losses.h"

QlCrash *ql_crash_new(void);
void ql_crash_free(QlCrash *crash);

/* Takes a close or head that declares a doubt, also if its chain is pruned or not audited. */
void ql_crash_add_end(QlCrash *crash, const QlMark *end);
/* Takes a loss whose id is final. A `bare` one is only the doubt: all up to the chain's end is
 * proven, so the crash's id does not depend on whether that chain is audited. */
void ql_crash_add_loss(QlCrash *crash, QlLoss *loss, bool is_bare);
/* Gives the crash's id to those of its losses that are not accepted by their own. */
void ql_crash_share_id(QlCrash *crash, const char *scope, GHashTable *accepted);

#endif
