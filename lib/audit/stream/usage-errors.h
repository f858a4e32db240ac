/* Audits of streams that cannot be meant. */
#ifndef QL_AUDIT_STREAM_USAGE_ERRORS_H
#define QL_AUDIT_STREAM_USAGE_ERRORS_H

#include "prove/stream/proof.h"

/* Before the files are read, and once the report has its findings. */
bool ql_stream_usage_check_before(const QlAudit *audit, const QlStreamRules *rules, GError **error);
bool ql_stream_usage_check_after(const QlStreamRules *rules, const QlStreamProof *proof,
                                 const QlReport *report, GError **error);

#endif
