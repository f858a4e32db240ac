/* The primitives of docs/spec/format.md, written plainly and sharing nothing with the library. */
#ifndef QL_TESTS_REFERENCE_H
#define QL_TESTS_REFERENCE_H

#include "crypto/backend.h"

/* If set, this is shown every key and every AES state that the reference works out. Any of them
 * gives a key away, since π is public and can be inverted. */
extern void (*reference_witness)(const QlBlock *secret);

QlBlock reference_permute(QlBlock block);
QlBlock reference_derive(QlBlock state, QlUse use);
QlBlock reference_xmac(QlBlock key, const uint8_t *message, size_t length);
/* Returns the entry's tag, and advances `state`. */
QlBlock reference_seal(QlBlock *state, const uint8_t *entry, size_t length);

/* The same functions in the shape of a back end, without `seal`. */
extern const QlBackend reference_backend;

#endif
