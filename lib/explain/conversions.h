/* Recognises a file that an editor or a transfer has changed throughout. */
#ifndef QL_EXPLAIN_CONVERSIONS_H
#define QL_EXPLAIN_CONVERSIONS_H

#include "explain/findings.h"
#include "locate/runs.h"

#define QL_BOM "\xef\xbb\xbf"

/* If conversions explain all of the damage to the run's file, puts that in place of its findings.
 */
void ql_explain_conversion(QlWork *work, const QlRun *run, guint64 verified, QlFindings *findings);

#endif
