/* The audit key as text that survives being mailed or retyped. */
#ifndef QL_FORMAT_KEYFILE_H
#define QL_FORMAT_KEYFILE_H

#include "format/keytree.h"

#define QL_KEYFILE_MAX 8192

/* A fresh key for a fresh installation. */
QlKey *ql_key_generate(const char *host, GError **error);
/* Returns the length. `out` should be secret memory. */
size_t ql_keyfile_write(const QlKey *key, char out[static QL_KEYFILE_MAX]);
QlKey *ql_keyfile_parse(QlSpan text, GError **error);

#endif
