/* Reports on a log's files that hold no run, and on its runs that have no file. */
#ifndef QL_EXPLAIN_OTHER_FILES_H
#define QL_EXPLAIN_OTHER_FILES_H

#include "explain/findings.h"
#include "locate/locator.h"
#include "prove/totals.h"

typedef struct {
    const QlCheckedLedger *ledger;
    QlLocator *locator;
    QlTotals *totals;
    QlFindings *findings;
} QlOtherFiles;

/* Comes once they have been located. `files` are the log's, of QlLogFile. */
void ql_explain_other_files(const QlOtherFiles *others, const QlListedLog *log,
                            const GPtrArray *files);
/* Whether a file that starts with a head's carried bytes has text past the snapshot. */
static inline bool ql_carried_file_goes_on(const QlLogFile *file)
{
    return file->is_loose && file->listed->size > ql_last_end(file->owner->chains)->pending;
}

/* For a PATH that fits no log. */
void ql_explain_stray_file(QlTotals *totals, const QlLogFile *file, QlFindings *findings);
/* Puts the obstacle to reading a run's file in place of the tampering that it seems to show. */
void ql_explain_unreadable(const QlRun *run, const char *obstacle, bool is_tampered,
                           QlFindings *findings);

#endif
