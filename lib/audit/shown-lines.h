/* Reads again the files of the report's findings, and gives each finding its lines. */
#ifndef QL_AUDIT_SHOWN_LINES_H
#define QL_AUDIT_SHOWN_LINES_H

#include "audit/attempt.h"

void ql_shown_lines_add(QlAttempt *attempt);

#endif
