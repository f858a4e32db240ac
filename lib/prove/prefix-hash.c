#include "prove/prefix-hash.h"

void ql_prefix_hash_add(QlPrefixHash *series, QlSpan bytes)
{
    if (!series->digest)
        series->digest = ql_digest_new();
    size_t known =
        MIN(bytes.length, series->known.length - MIN(series->known.length, series->length));
    ql_digest_add(series->digest, bytes.data, known);
    if (known > 0 && series->length + known == series->known.length) {
        QlHash hash;
        ql_digest_peek(series->digest, &hash);
        series->differs = memcmp(&hash, &series->known.hash, sizeof hash) != 0;
    }
    ql_digest_add(series->digest, bytes.data + known, bytes.length - known);
    series->length += bytes.length;
}

QlPrefix ql_prefix_hash_get(const QlPrefixHash *series)
{
    QlPrefix prefix = {series->length};
    if (series->digest)
        ql_digest_peek(series->digest, &prefix.hash);
    else
        ql_sha256("", 0, &prefix.hash);
    return prefix;
}

/* With no `out`, this only frees, and takes NULL. */
void ql_prefix_hash_clear(const QlPrefixHash *series)
{
    ql_digest_finish(series->digest, NULL);
}
