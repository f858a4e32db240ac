/* Gives the evidence's directory the name that the auditor knows it by. */
#ifndef QL_AUDIT_RENAME_H
#define QL_AUDIT_RENAME_H

#include <quicklog/audit.h>

/* `report` is finished. */
void ql_rename_evidence(QlReport *report, const char *path, const char *name);

#endif
