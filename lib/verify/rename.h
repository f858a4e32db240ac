#ifndef QL_VERIFY_RENAME_H
#define QL_VERIFY_RENAME_H

#include "verify/model.h"

/* In the finished report, gives the evidence's directory the name that the auditor knows it by. */
void ql_rename_evidence(const QlCase *audit_case);

#endif
