/* Finds each run's file by its content, where that is not damaged at its start. */
#ifndef QL_LOCATE_MATCH_H
#define QL_LOCATE_MATCH_H

#include "locate/locator.h"

/* `files` are the log's, of QlLogFile. */
void ql_locate_runs(QlLocator *locator, const QlListedLog *log, const GPtrArray *files);
/* For a run that is left: gives it the file of the log's name, if that is where it should be. */
void ql_locate_last_run(QlLocator *locator, const QlListedLog *log, const QlLogFile *own);
/* Once all files are found: makes each run's claim, which lacks what has expired and has no file.
 */
void ql_locate_settle(GPtrArray *runs);

#endif
