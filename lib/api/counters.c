#include "crypto/counter.h"
#include "crypto/cthaifa.h"
#include "format/text.h"

guint64 ql_counter_blocks(QlCounter counter, guint64 length)
{
    return (unsigned)counter < QL_COUNTERS ? ql_encoding_blocks(counter, length) : 0;
}

gboolean ql_cthaifa(QlCounter counter, const void *message, gsize length,
                    guint8 digest[QL_CTHAIFA_SIZE], GError **error)
{
    if ((unsigned)counter >= QL_COUNTERS)
        return ql_fail(error, QL_ERROR_USAGE, "this libquicklog has no counter %u; upgrade it",
                       counter);
    if (ql_encoding_blocks(counter, length) == 0)
        return ql_fail(error, QL_ERROR_USAGE,
                       "this counter is too short for %zu bytes; use a wider one, or STD-opt",
                       length);
    if (!ql_backend_name(error))
        return FALSE;
    QlBlock hash;
    ql_cthaifa_hash(counter, ql_span(length ? message : "", length), &hash);
    memcpy(digest, &hash, sizeof hash);
    return TRUE;
}
