/* Tells apart small files that start with the same line. Nothing but a run's key can, so each is
 * tried for each run, and that must cost next to nothing. */
#ifndef QL_LOCATE_FIRST_INTERVAL_H
#define QL_LOCATE_FIRST_INTERVAL_H

#include "locate/first-lines.h"

typedef struct QlFirstIntervals QlFirstIntervals;

QlFirstIntervals *ql_first_intervals_new(QlWork *work);
void ql_first_intervals_free(QlFirstIntervals *intervals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlFirstIntervals, ql_first_intervals_free)

/* Whether the file is known not to start with the run's first interval. */
bool ql_first_intervals_differ(QlFirstIntervals *intervals, const QlRun *run,
                               const QlCandidate *candidate);

#endif
