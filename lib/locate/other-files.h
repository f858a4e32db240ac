/* Proposes what the files that hold no run are: empty, adopted, or copies. */
#ifndef QL_LOCATE_OTHER_FILES_H
#define QL_LOCATE_OTHER_FILES_H

#include "locate/locator.h"
#include "prove/totals.h"

/* Comes after the passes. `files` are the log's, of QlLogFile. */
void ql_locate_other_files(QlLocator *locator, QlTotals *totals, const QlListedLog *log,
                           const GPtrArray *files);

#endif
