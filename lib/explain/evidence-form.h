/* Evidence that would fail in every line for one reason, which is said once. */
#ifndef QL_EXPLAIN_EVIDENCE_FORM_H
#define QL_EXPLAIN_EVIDENCE_FORM_H

#include "explain/findings.h"
#include "io/evidence.h"

/* Returns whether it was copied as text, or says that it is of a later format. */
bool ql_explain_evidence_form(const QlEvidence *evidence, QlFindings *findings);

#endif
