#ifndef QL_VERIFY_ALONE_H
#define QL_VERIFY_ALONE_H

#include "verify/model.h"

/* With no evidence, makes a run for each PATH from the open entries in it. */
bool ql_alone_read(QlCase *audit_case, GError **error);

#endif
