/* What one stream, one host or the files as a whole must account for, and how much of that is
 * accounted for. What is due is added apart from what is counted, so whatever no code counts stays
 * unproven. The unit is a position, a line, a file or one condition. */
#ifndef QL_PROVE_STREAM_SUBTOTAL_H
#define QL_PROVE_STREAM_SUBTOTAL_H

#include "prove/losses.h"

/* Of the ids of a stream or a host. */
#define QL_STREAM_SCOPE "streams"

typedef struct {
    const char *scope, *log; /* these go into its ids; `log` may be NULL */
    guint64 due, counted;
    QlLosses *losses; /* NULL until there is one */
} QlSubtotal;

/* Adds one condition, and counts it if it holds. Returns whether it does. */
static inline bool ql_subtotal_require(QlSubtotal *totals, bool holds)
{
    totals->due++;
    totals->counted += holds;
    return holds;
}

/* Leaves that much for another to account for. */
static inline void ql_subtotal_move(QlSubtotal *from, QlSubtotal *to, guint64 count)
{
    from->counted += count;
    to->due += count;
}

/* Counts that much under a new loss. */
const QlLoss *ql_subtotal_lose(QlSubtotal *totals, guint64 count, QlLossKind kind,
                               const char *identity);
/* Whether all that is due is counted, and each loss is accepted. Marks those that are. */
QL_CHECKED bool ql_subtotal_close(QlSubtotal *totals, GHashTable *accepted);
/* Forgets all but its names, and frees its losses. */
void ql_subtotal_reset(QlSubtotal *totals);

#endif
