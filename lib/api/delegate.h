/* Narrows a key by what the evidence holds. */
#ifndef QL_API_DELEGATE_H
#define QL_API_DELEGATE_H

#include "format/key.h"

/* Takes what the key leaves open, of host and installation, from the evidence's own word. */
QlKey *ql_key_bind(const QlKey *key, const char *evidence, GError **error);

#endif
