#ifndef QL_RSYSLOG_LMCRY_H
#define QL_RSYSLOG_LMCRY_H

#include "action.h"

/* One omfile action. omfile's own lock lets one thread at a time reach it and its streams. */
typedef struct {
    QlAction action;
    GHashTable *outputs; /* by the owner, group and mode of their files */
} QlProvider;

/* lmcry-config.c */

bool ql_provider_read(QlProvider *provider, struct nvlst *list, GError **error);

/* lmcry-stream.c: a file, for as long as omfile has it open */

typedef struct QlStream QlStream;

QlStream *ql_stream_new(QlProvider *provider, const char *path);
/* Seals and writes the lines that these bytes complete, and keeps the rest. */
void ql_stream_take(QlStream *stream, const char *bytes, size_t length);
/* Ends an unfinished line. */
void ql_stream_free(QlStream *stream);

#endif
