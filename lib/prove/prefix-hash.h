/* Hashes a series of bytes that can only grow, and compares its start with a known one on the way.
 */
#ifndef QL_PROVE_PREFIX_HASH_H
#define QL_PROVE_PREFIX_HASH_H

#include "format/anchor.h"

typedef struct {
    QlDigest *digest;
    guint64 length;
    QlPrefix known;
    bool differs;
} QlPrefixHash;

void ql_prefix_hash_add(QlPrefixHash *series, QlSpan bytes);
/* Of all that has been added. */
QlPrefix ql_prefix_hash_get(const QlPrefixHash *series);
void ql_prefix_hash_clear(const QlPrefixHash *series);

static inline bool ql_prefix_hash_is_short(const QlPrefixHash *series)
{
    return series->length < series->known.length;
}

#endif
