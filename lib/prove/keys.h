/* Keys by position, and the allowance that keeps hostile input from costing more than its size. */
#ifndef QL_PROVE_KEYS_H
#define QL_PROVE_KEYS_H

#include "format/mark.h"

#include <stdatomic.h>

/* Work that proves nothing is paid for in bytes, out of a fixed start and what reading has earned.
 * Intact logs need none of it. */
typedef _Atomic gint64 QlCredit;
#define QL_CREDIT_START ((gint64)4 << 30)

static inline void ql_credit_earn(QlCredit *credit, guint64 bytes)
{
    atomic_fetch_add_explicit(credit, (gint64)bytes * 32, memory_order_relaxed);
}

/* Once it has failed it always does, and the audit says so. */
static inline bool ql_credit_spend(QlCredit *credit, guint64 bytes)
{
    if (atomic_fetch_sub(credit, (gint64)bytes) >= (gint64)bytes)
        return true;
    *credit = G_MININT64 / 2;
    return false;
}

typedef struct QlKeys QlKeys;

QlKeys *ql_keys_new(const QlBlock *seed, QlCredit *credit);
void ql_keys_free(QlKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlKeys, ql_keys_free)
/* The state after that many positions. Fails when the credit has run out. */
bool ql_keys_after(QlKeys *keys, guint64 taken, QlBlock *state);

#endif
