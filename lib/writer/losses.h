/* Chains that the ledger lists as open, though their keys are gone. */
#ifndef QL_WRITER_LOSSES_H
#define QL_WRITER_LOSSES_H

#include "writer/store.h"

/* Records them as lost. Unless `thorough`, only those that a crash could have left. Returns the set
 * of the QlId that had ended already. */
GHashTable *ql_losses_record(QlStore *store, bool thorough, GError **error);

#endif
