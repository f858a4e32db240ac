#include "prove/stream/subtotal.h"

const QlLoss *ql_subtotal_lose(QlSubtotal *totals, guint64 count, QlLossKind kind,
                               const char *identity)
{
    if (!totals->losses)
        totals->losses = ql_losses_new(totals->scope);
    totals->counted += count;
    return ql_losses_add(totals->losses, kind, identity, totals->log);
}

bool ql_subtotal_close(QlSubtotal *totals, GHashTable *accepted)
{
    return (!totals->losses || ql_losses_accept(totals->losses, accepted)) &&
           totals->counted == totals->due;
}

void ql_subtotal_reset(QlSubtotal *totals)
{
    g_clear_pointer(&totals->losses, ql_losses_free);
    *totals = (QlSubtotal){totals->scope, totals->log};
}
