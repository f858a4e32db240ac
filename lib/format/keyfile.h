/* A key as text that survives being mailed or retyped. */
#ifndef QL_FORMAT_KEYFILE_H
#define QL_FORMAT_KEYFILE_H

#include "format/key.h"

#define QL_KEYFILE_MAX 8192

/* Returns the length. `out` should be secret memory. */
size_t ql_keyfile_write(const QlKey *key, char out[static QL_KEYFILE_MAX]);
QlKey *ql_keyfile_parse(QlSpan text, GError **error);

#endif
