/* The numbers that docs/spec/format.md fixes. */
#ifndef QL_FORMAT_BOUNDS_H
#define QL_FORMAT_BOUNDS_H

#include "crypto/xmac.h"

#define QL_ENTRY_MAX ((size_t)16 << 20)
#define QL_INTERVAL_MAX_BYTES ((size_t)QL_XMAC_MAX)
#define QL_INTERVAL_MAX_LINES 65536
#define QL_CONTROL_MAX 16384
#define QL_PENDING_MAX ((size_t)65536)
#define QL_CHAIN_MAX_POSITIONS ((uint64_t)1 << 22)
#define QL_VOLUME_MAX_RECORDS ((uint64_t)1 << 20)
#define QL_HOST_MAX 253
#define QL_PATH_SIZE 4096

/* Far above any real count, and low enough that sums of counts cannot overflow. */
#define QL_NUMBER_MAX ((uint64_t)1 << 56)
#define QL_TIME_MAX INT64_C(253402300799)

/* An archive that holds more text than this is taken for a bomb. The ratio is a little over the
 * most that gzip can reach. */
static inline uint64_t ql_archive_most_text(uint64_t size)
{
    const uint64_t ratio = 1100;
    return ((uint64_t)64 << 20) + (size < QL_NUMBER_MAX / ratio ? size * ratio : QL_NUMBER_MAX);
}

#define QL_BEAT_SECONDS 60
#define QL_DAY_SECONDS INT64_C(86400)
/* A day to open a chain, a day to fill it, and an hour to spare. */
#define QL_PRUNE_SECONDS (INT64_C(49) * 3600)

#endif
