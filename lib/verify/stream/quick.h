/* A cache of chains by their labels, in which a search reads one line of the processor's cache.
 * A sender picks its labels, but can only push others out. */
#ifndef QL_VERIFY_STREAM_QUICK_H
#define QL_VERIFY_STREAM_QUICK_H

#include <glib.h>

#define QL_QUICK_WAYS 4
#define QL_QUICK_BUCKETS ((size_t)1 << 14)

typedef struct QlFlowChain QlFlowChain;

typedef struct {
    _Alignas(64) guint64 labels[QL_QUICK_WAYS];
    QlFlowChain *chains[QL_QUICK_WAYS];
} QlQuick;

static inline QlQuick *ql_quick_bucket(QlQuick *quick, guint64 label)
{
    return &quick[label % QL_QUICK_BUCKETS];
}

/* The newest with that label, or NULL. The way cannot be predicted, so no branch depends on it. */
static inline QlFlowChain *ql_quick_find(QlQuick *quick, guint64 label)
{
    const QlQuick *bucket = ql_quick_bucket(quick, label);
    unsigned matches = 1;
#pragma GCC unroll 4
    for (size_t i = 1; i < QL_QUICK_WAYS; i++)
        matches |= (unsigned)(bucket->labels[i] == label) << i;
    unsigned way = g_bit_storage(matches) - 1;
    return bucket->labels[way] == label ? bucket->chains[way] : NULL;
}

/* Pushes out the oldest of its bucket. */
static inline void ql_quick_add(QlQuick *quick, guint64 label, QlFlowChain *chain)
{
    QlQuick *bucket = ql_quick_bucket(quick, label);
    for (size_t i = 0; i + 1 < QL_QUICK_WAYS; i++) {
        bucket->labels[i] = bucket->labels[i + 1];
        bucket->chains[i] = bucket->chains[i + 1];
    }
    bucket->labels[QL_QUICK_WAYS - 1] = label;
    bucket->chains[QL_QUICK_WAYS - 1] = chain;
}

static inline void ql_quick_remove(QlQuick *quick, guint64 label, const QlFlowChain *chain)
{
    QlQuick *bucket = ql_quick_bucket(quick, label);
    for (size_t i = 0; i < QL_QUICK_WAYS; i++)
        if (bucket->chains[i] == chain)
            bucket->chains[i] = NULL;
}

#endif
