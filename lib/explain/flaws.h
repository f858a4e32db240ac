/* Puts into words the flaws that are found outside the logs' text. */
#ifndef QL_EXPLAIN_FLAWS_H
#define QL_EXPLAIN_FLAWS_H

#include "explain/findings.h"
#include "prove/flaws.h"

typedef struct {
    const QlKey *key;
    const char *file;      /* of the flaw's chain, or NULL */
    const char *challenge; /* that the snapshot answers, or NULL */
} QlFlawContext;

void ql_explain_flaw(const QlFlaw *flaw, QlFlawContext context, QlFindings *findings);

#endif
