/* Tells the audit's caller how far the reading has come. */
#ifndef QL_VERIFY_PROGRESS_H
#define QL_VERIFY_PROGRESS_H

#include "verify/model.h"

/* Any thread may call it. The total is the case's `bytes_expected`. */
void ql_progress_add(QlCase *audit_case, guint64 bytes);

#endif
