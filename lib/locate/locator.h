/* What is guessed about an audit's logs and files. A wrong guess can give findings, and can never
 * hide one. */
#ifndef QL_LOCATE_LOCATOR_H
#define QL_LOCATE_LOCATOR_H

#include "locate/first-lines.h"
#include "prove/ledger.h"

typedef struct QlLocator QlLocator;

QlLocator *ql_locator_new(QlWork *work, const QlCheckedLedger *ledger);
void ql_locator_free(QlLocator *locator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLocator, ql_locator_free)

QlWork *ql_locator_work(const QlLocator *locator);
/* Of QlRun. These two make their result when it is first asked for. */
GPtrArray *ql_locator_runs(QlLocator *locator, const QlListedLog *log);
QlCandidate *ql_locator_candidate(QlLocator *locator, const QlListedLog *log,
                                  const QlLogFile *file);
/* Gives the run that file. */
void ql_locator_assign(QlRun *run, QlCandidate *candidate);
/* A run of any log but `except` that starts its file with this line, or NULL. */
const QlClaim *ql_locator_find(QlLocator *locator, guint32 first, const QlListedLog *except);

#endif
