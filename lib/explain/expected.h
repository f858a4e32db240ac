/* Lists what a damaged stretch of a chain should hold. Of a long one, only the start and the end.
 */
#ifndef QL_EXPLAIN_EXPECTED_H
#define QL_EXPLAIN_EXPECTED_H

#include "explain/align.h"
#include "explain/walker.h"

/* What the spot's chain should have before position `to`: of QlExpected. */
GArray *ql_expect(QlWalker *walker, guint64 to);

#endif
