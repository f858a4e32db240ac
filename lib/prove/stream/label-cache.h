/* A cache of chains by their labels, in which a search reads one line of the processor's cache.
 * A sender picks its labels, but can only push others out. */
#ifndef QL_PROVE_STREAM_LABEL_CACHE_H
#define QL_PROVE_STREAM_LABEL_CACHE_H

#include <glib.h>

#define QL_LABEL_CACHE_WAYS 4
#define QL_LABEL_CACHE_BUCKETS ((size_t)1 << 14)

typedef struct QlReceivedChain QlReceivedChain;

typedef struct {
    _Alignas(64) guint64 labels[QL_LABEL_CACHE_WAYS];
    QlReceivedChain *chains[QL_LABEL_CACHE_WAYS];
} QlLabelCache;

static inline QlLabelCache *ql_label_cache_bucket(QlLabelCache *cache, guint64 label)
{
    return &cache[label % QL_LABEL_CACHE_BUCKETS];
}

/* The newest with that label, or NULL. The way cannot be predicted, so no branch depends on it. */
static inline QlReceivedChain *ql_label_cache_find(QlLabelCache *cache, guint64 label)
{
    const QlLabelCache *bucket = ql_label_cache_bucket(cache, label);
    unsigned matches = 1;
#pragma GCC unroll 4
    for (size_t i = 1; i < QL_LABEL_CACHE_WAYS; i++)
        matches |= (unsigned)(bucket->labels[i] == label) << i;
    unsigned way = g_bit_storage(matches) - 1;
    return bucket->labels[way] == label ? bucket->chains[way] : NULL;
}

/* Pushes out the oldest of its bucket. */
static inline void ql_label_cache_add(QlLabelCache *cache, guint64 label, QlReceivedChain *chain)
{
    QlLabelCache *bucket = ql_label_cache_bucket(cache, label);
    for (size_t i = 0; i + 1 < QL_LABEL_CACHE_WAYS; i++) {
        bucket->labels[i] = bucket->labels[i + 1];
        bucket->chains[i] = bucket->chains[i + 1];
    }
    bucket->labels[QL_LABEL_CACHE_WAYS - 1] = label;
    bucket->chains[QL_LABEL_CACHE_WAYS - 1] = chain;
}

static inline void ql_label_cache_remove(QlLabelCache *cache, guint64 label,
                                         const QlReceivedChain *chain)
{
    QlLabelCache *bucket = ql_label_cache_bucket(cache, label);
    for (size_t i = 0; i < QL_LABEL_CACHE_WAYS; i++)
        if (bucket->chains[i] == chain)
            bucket->chains[i] = NULL;
}

#endif
