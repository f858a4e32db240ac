/* Finds each run's file by its content. A wrong match can only give findings, never hide one. */
#ifndef QL_VERIFY_MATCH_H
#define QL_VERIFY_MATCH_H

#include "verify/model.h"

/* The clear cases. Comes first for all logs, since they may share a directory of rotations. */
void ql_match_sound(QlCase *audit_case, QlAuditedLog *log);
void ql_match_damaged(QlCase *audit_case, QlAuditedLog *log);

#endif
