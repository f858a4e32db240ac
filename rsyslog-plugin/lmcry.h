#ifndef QL_RSYSLOG_LMCRY_H
#define QL_RSYSLOG_LMCRY_H

#include "action.h"

/* One omfile action. omfile's own lock lets one thread at a time reach it and its files. */
typedef struct {
    QlAction action;
    GHashTable *outputs; /* by the owner, group and mode of their files */
} QlProvider;

/* lmcry-config.c */

bool ql_provider_read(QlProvider *provider, struct nvlst *list, GError **error);

/* lmcry-file.c: a file, for as long as omfile has it open */

typedef struct QlOpenFile QlOpenFile;

QlOpenFile *ql_open_file_new(QlProvider *provider, const char *path);
/* Seals and writes the lines that these bytes complete, and keeps the rest. */
void ql_open_file_take(QlOpenFile *file, const char *bytes, size_t length);
/* Ends an unfinished line. */
void ql_open_file_free(QlOpenFile *file);

#endif
