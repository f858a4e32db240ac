/* Message aggregation (Logcrypt, section 10): when a signed chain's entries get their signature.
 *
 * A batch is signed as it ends, unless the last signature is less than the delay ago. What arrives
 * meanwhile is signed together, once its first entry has waited that long. */
#include "crypto/salted.h"
#include "state/slotsign.h"
#include "writer/chain.h"

/* Whatever waits for the disk may hold the log's lock for this long. */
#define SYNC_MICROSECONDS G_TIME_SPAN_SECOND
/* For the timer's slack and the signature itself. */
#define HEAD_START_PERCENT 20
#define MOST_HEAD_START G_TIME_SPAN_MILLISECOND

static void start_interval(QlChain *chain)
{
    GTimeSpan delay = chain->settings->sign_delay;
    ql_slot_salt(chain->header, &chain->line_state);
    chain->sign_by =
        g_get_monotonic_time() + delay - MIN(delay * HEAD_START_PERCENT / 100, MOST_HEAD_START);
}

void ql_signing_tag(QlChain *chain, QlSpan entry, QlBlock *tag, QlProgress *at)
{
    if (at->lines == 0)
        start_interval(chain);
    QlBlock key;
    ql_salted_next_key(&chain->line_state, &key);
    ql_salted_tag(&key, entry, tag);
    ql_salted_commit(&at->aggregate, chain->header->chain.bytes, (guint32)at->entries + 1,
                     tag->bytes);
    ql_slot_stage_after_entry(chain->header);
}

bool ql_signing_is_due(const QlChain *chain, GTimeSpan within)
{
    return ql_signing_is_owed(chain) && g_get_monotonic_time() + within >= chain->sign_by;
}

/* Each entry reserves it, but a very long one must be pending alone. */
static bool has_room_in_log(QlChain *chain)
{
    size_t size = ql_slot_pending(chain->slot).length + QL_MARK_MAX;
    return size <= QL_PENDING_MAX && ql_slot_reserve(chain->slot, size);
}

void ql_signing_sign(QlChain *chain)
{
    if (ql_signing_is_owed(chain) &&
        (chain->header->layout == QL_LAYOUT_DETACHED || has_room_in_log(chain)))
        ql_chain_add_checkpoint(chain);
}

void ql_signing_before_sync(QlChain *chain)
{
    if (ql_signing_is_due(chain, SYNC_MICROSECONDS))
        ql_signing_sign(chain);
}

void ql_signing_end_batch(QlChain *chain)
{
    if (ql_signing_is_owed(chain) &&
        g_get_monotonic_time() - chain->signed_at >= chain->settings->sign_delay)
        ql_signing_sign(chain);
    if (chain->settings->value[QL_SET_FSYNC_INTERVAL] == 0)
        ql_signing_before_sync(chain);
}
