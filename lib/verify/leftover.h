#ifndef QL_VERIFY_LEFTOVER_H
#define QL_VERIFY_LEFTOVER_H

#include "verify/model.h"

/* Reports on the log's files that hold no run: copies, unsealed text, and what is not covered. */
void ql_leftovers_judge(QlCase *audit_case, QlAuditedLog *log);

#endif
