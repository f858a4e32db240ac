/* What the caller has asked of an audit. */
#ifndef QL_AUDIT_OPTIONS_H
#define QL_AUDIT_OPTIONS_H

#include "format/scope.h"

#include <quicklog/signatures.h>

struct QlAudit {
    const QlKey *key;
    char *evidence, *evidence_name;
    char *challenge, *anchor;
    gint64 max_age, max_silence; /* 0 for the default */
    GPtrArray *paths, *globs;
    GArray *windows;
    GHashTable *accepted;
    guint threads;
    QlEntryFunc entry_func;
    gpointer entry_data;
    bool has_period; /* entries are delivered only from the window's start to `period_end` */
    gint64 period_end;
    QlProgressFunc progress_func;
    gpointer progress_data;
    bool wants_detail, is_recent;
    QlChooseFunc choose_func;
    gpointer choose_data;
    bool is_stream;
    gint64 stream_until;
    GHashTable *expected; /* "HOST" and "HOST INSTALLATION"; NULL unless any host is expected */
};

#endif
