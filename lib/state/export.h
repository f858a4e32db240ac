#ifndef QL_STATE_EXPORT_H
#define QL_STATE_EXPORT_H

#include "format/scope.h"
#include "state/sink.h"

struct QlExport {
    char *state, *challenge;
    GPtrArray *search_dirs; /* ends with NULL */
    GPtrArray *globs;       /* none for every log */
    GArray *windows;
};

QlExported *ql_export_write(const QlExport *request, QlSink *sink, GError **error);

#endif
