/* Looks up a log's files and runs by their first lines, so that matching them is not quadratic. */
#ifndef QL_VERIFY_LEADS_H
#define QL_VERIFY_LEADS_H

#include "verify/model.h"

typedef struct QlLeads QlLeads;

QlLeads *ql_leads_new(QlCase *audit_case, const QlAuditedLog *log);
void ql_leads_free(QlLeads *leads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLeads, ql_leads_free)

/* In the log's order, at least those of its unjudged files that have the run's anchor. */
const GPtrArray *ql_leads_files(QlLeads *leads, const QlRun *run);
/* At least those of the log's expired runs that have no anchor, or one that the file has. */
GPtrArray *ql_leads_expired_runs(QlLeads *leads, QlFile *file);

#endif
