/* What is guessed about a file from its lines' fingerprints. */
#ifndef QL_LOCATE_FIRST_LINES_H
#define QL_LOCATE_FIRST_LINES_H

#include "locate/runs.h"

typedef struct {
    QlSource source; /* with no file until it has been looked at */
    bool has_first;  /* it has any text */
    guint32 first;
    bool may_be_adopted;       /* it starts as an adopted file does */
    bool is_taken;             /* by a run */
    const QlLogFile *original; /* of which it has been proven a copy, or NULL */
} QlCandidate;

/* Unpacks all layers, unless it starts with an `expected` fingerprint under fewer: a log's first
 * line can look like an archive. The set may be NULL. */
QlCandidate ql_candidate_of(const QlLogFile *file, GHashTable *expected);
/* Whether it has the run's first line, at its offset. */
bool ql_candidate_starts(QlWork *work, const QlCandidate *candidate, const QlRun *run);

#endif
