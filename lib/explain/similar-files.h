/* Finds the files of runs that are damaged, so that the damage can be shown in its place. */
#ifndef QL_EXPLAIN_SIMILAR_FILES_H
#define QL_EXPLAIN_SIMILAR_FILES_H

#include "locate/locator.h"

/* For the log's runs that have no file yet. `files` are its own, of QlLogFile. */
void ql_explain_similar_files(QlLocator *locator, const QlListedLog *log, const GPtrArray *files);
/* The other log whose entries the file holds, or NULL. */
const QlListedLog *ql_explain_foreign_log(QlLocator *locator, const QlListedLog *log,
                                          const QlLogFile *file);

#endif
