/* A writer's logs, by the paths that are asked for. A log's lock may be held while calling these.
 */
#ifndef QL_WRITER_TABLE_H
#define QL_WRITER_TABLE_H

#include "writer/log.h"

typedef struct QlTable QlTable;

QlTable *ql_table_new(QlStore *store);
void ql_table_free(QlTable *table);

/* A new reference to the path's log, which is made for `output` if there is none. */
QlLog *ql_table_get(QlTable *table, const char *path, QlOutput *output);
/* References to all logs. */
GPtrArray *ql_table_all(QlTable *table);
/* Gives up a locked log's slot, and marks it dead. */
void ql_table_remove(QlTable *table, QlLog *log);
/* Has each path resolved afresh, since a link in it may have changed. */
void ql_table_forget_paths(QlTable *table);

#endif
