/* Several files as one input, in the form that `tail -n +1 FILE...` prints. */
#ifndef QL_FUZZ_BUNDLE_H
#define QL_FUZZ_BUNDLE_H

#include "format/text.h"

typedef struct {
    char *name;
    GString *bytes;
} Part;

/* Of Part. */
GPtrArray *bundle_parse(QlSpan input);
/* The first part of that name, or NULL. */
const Part *bundle_find(const GPtrArray *bundle, const char *name);

#endif
