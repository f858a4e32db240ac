#ifndef QL_VERIFY_DELEGATED_H
#define QL_VERIFY_DELEGATED_H

#include "verify/model.h"

/* With the key of one chain, reads that chain alone from the evidence. */
bool ql_delegated_read(QlCase *audit_case, GError **error);

#endif
