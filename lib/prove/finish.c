/* The end of a pass. */
#include "prove/pass-private.h"

static bool is_last(QlPass *pass, size_t size, const QlHash *declared)
{
    guint64 end = MIN(pass->chains_end, ql_reader_offset(pass->reader));
    g_autoptr(QlReader) reader = ql_source_open_claim(pass->work, &pass->claim, NULL);
    ql_reader_seek(reader, end - MIN(size, end));
    QlSpan tail = ql_reader_peek(reader, size);
    QlHash actual;
    ql_sha256(tail.data, tail.length, &actual);
    return ql_pending_is_allowed(tail) && memcmp(&actual, declared, sizeof actual) == 0;
}

/* Pending and carried bytes excuse text in other places, so they must be the end of what was
 * proven. A loss in the same chain may explain that they are not. But it may have been accepted
 * before these bytes were declared, so they are a loss of their own. */
static QlTail check_tail(QlPass *pass, const QlMark *end)
{
    QlHash declared = end->carried;
    if (end->kind == QL_MARK_HEAD) {
        g_autoptr(GBytes) pending = ql_source_pending(pass->work, end);
        if (!pending)
            return (QlTail){QL_TAIL_NOT_DECLARED};
        ql_sha256(ql_span_of_bytes(pending).data, end->pending, &declared);
    }
    size_t size = MAX(end->pending, (guint64)MAX(end->cut, 0));
    if (size == 0 || !pass->is_counted || is_last(pass, size, &declared))
        return (QlTail){QL_TAIL_RIGHT};
    if (!pass->has_last_loss)
        return (QlTail){QL_TAIL_NOT_LAST};
    QlId checksum = end->chain;
    ql_checksum_add(&checksum, ql_span(&declared, sizeof declared));
    QlLossKind kind = end->cut == QL_NONE ? QL_LOSS_POWER : QL_LOSS_COPYTRUNCATE;
    QlLoss *loss =
        ql_losses_add(pass->losses, kind, ql_id_text(&checksum).text, pass->claim.log->name);
    g_array_append_vals(pass->chain_losses,
                        &(QlChainLoss){loss, ql_last_chain(pass->claim.chains)->crash}, 1);
    return (QlTail){QL_TAIL_BESIDE_LOSS, loss};
}

QlTail ql_pass_check_tail(QlPass *pass)
{
    const QlMark *end = ql_last_end(pass->claim.chains);
    if (end && !pass->is_tail_checked)
        pass->tail = check_tail(pass, end);
    pass->is_spoiled |= pass->at.chain != NULL;
    pass->is_tail_checked = true;
    return pass->tail;
}

static bool is_all_read(QlPass *pass)
{
    return pass->at.skipped == 0 && ql_reader_peek(pass->reader, 1).length == 0 &&
           !ql_pass_obstacle(pass);
}

bool ql_pass_is_closed(QlPass *pass)
{
    QlTail tail = ql_pass_check_tail(pass);
    return pass->closed_chains == pass->claim.chains->len && !pass->is_spoiled &&
           (tail.kind == QL_TAIL_RIGHT || tail.loss) && is_all_read(pass);
}
