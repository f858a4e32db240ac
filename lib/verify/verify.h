#ifndef QL_VERIFY_VERIFY_H
#define QL_VERIFY_VERIFY_H

#include "verify/model.h"

/* Verifies the case's evidence, or with none its PATHs, and fills in its report. */
bool ql_verify(QlCase *audit_case, GError **error);

#endif
