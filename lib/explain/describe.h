/* Names and words the mismatches of a walk, and joins those that are neighbours. */
#ifndef QL_EXPLAIN_DESCRIBE_H
#define QL_EXPLAIN_DESCRIBE_H

#include "explain/walker.h"

/* Reports one that is under a declared loss. */
void ql_describe_loss(QlWalker *walker, const QlMismatch *mismatch, const QlLoss *loss);
/* Holds one that is tampering, until the next cannot join it. */
void ql_describe_tampering(QlWalker *walker, const QlMismatch *mismatch);
/* Reports the one that is held, if any. */
void ql_describe_held(QlWalker *walker);

/* Reports any other finding, after the one that is held. */
void ql_walker_report(QlWalker *walker, QlDraftFinding draft, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* As ql_walker_skip(), but ends the walk with a finding if that gives up. */
void ql_walker_pass(QlWalker *walker, QlPassed *passed, guint64 length);

#endif
