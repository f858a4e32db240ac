/* Puts damage under the losses that the host has declared. A loss's id covers its text, and every
 * position of its chain that is not proven, so that it cannot come to stand for a larger one. */
#include "prove/pass-private.h"

/* Takes the text that has been skipped. */
static QlLoss *add_loss(QlPass *pass, QlLossKind kind, const char *identity)
{
    QlChainTally *tally = &pass->tally;
    QlLoss *loss = ql_losses_add(pass->losses, kind, identity, pass->claim.log->name);
    tally->has_text_loss |= pass->at.skipped > 0;
    pass->at.skipped = 0;
    pass->at.skipped_checksum = (QlId){0};
    if (!pass->at.chain)
        return loss;
    /* Text that may have been sealed must not vanish with its loss. Unsealed text may. */
    if (kind != QL_LOSS_UNSEALED || !pass->at.chain->has_end)
        ql_checksum_add(&tally->gaps.checksum, ql_span_of(identity));
    GArray *own = pass->chain_losses;
    for (guint i = tally->losses_before; i < own->len; i++)
        if (g_array_index(own, QlChainLoss, i).loss == loss)
            return loss;
    QlCrash *crash = kind == QL_LOSS_POWER ? pass->at.chain->crash : NULL;
    g_array_append_vals(own, &(QlChainLoss){loss, crash}, 1);
    return loss;
}

static QlLoss *add_damage(QlPass *pass, QlLossKind kind, QlDamaged damaged)
{
    g_autofree char *identity =
        g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s",
                        ql_id_text(&pass->at.chain->id).text, damaged.from, damaged.entries,
                        pass->at.skipped, ql_id_text(&pass->at.skipped_checksum).text);
    return add_loss(pass, kind, identity);
}

const QlLoss *ql_pass_claim_power_loss(QlPass *pass, QlDamaged damaged)
{
    if (!ql_pass_doubts(pass, damaged.to))
        return NULL;
    pass->tally.has_power_loss = pass->tally.awaits_doubt = true;
    return add_damage(pass, QL_LOSS_POWER, damaged);
}

/* The damage must be where the copy of an emptied file stops short. */
const QlLoss *ql_pass_claim_copytruncate(QlPass *pass, QlDamaged damaged)
{
    const QlMark *end = ql_last_end(pass->claim.chains);
    guint64 file_end = ql_reader_file_end(pass->reader);
    guint64 offset = ql_reader_offset(pass->reader);
    if (!pass->at.chain || !end || end->cut == QL_NONE ||
        file_end >= end->end - MIN(end->end, (guint64)end->cut) || file_end > offset ||
        offset - pass->at.skipped > file_end + 1)
        return NULL;
    pass->is_cut = pass->is_shifted = true;
    return add_damage(pass, QL_LOSS_COPYTRUNCATE, damaged);
}

const QlLoss *ql_pass_claim_unsealed(QlPass *pass)
{
    const QlListedChain *chain = pass->at.chain;
    if (pass->tally.has_ended)
        return add_damage(pass, QL_LOSS_UNSEALED, (QlDamaged){QL_CHAIN_MAX_POSITIONS});
    const QlListedChain *named = chain ? chain : pass->claim.carrier;
    if (!named || pass->at.spot.chain > 0 || pass->tally.gaps.reached > 0)
        return NULL;
    g_autofree char *identity =
        g_strdup_printf("%s %" G_GUINT64_FORMAT " %s", ql_id_text(&named->id).text,
                        pass->at.skipped, ql_id_text(&pass->at.skipped_checksum).text);
    return add_loss(pass, QL_LOSS_UNSEALED, identity);
}

/* A doubt is a loss even where all is proven, and so is an end that the host cannot prove. */
static const QlLoss *add_end_loss(QlPass *pass, bool has_end)
{
    if (!ql_pass_doubts(pass, QL_CHAIN_MAX_POSITIONS + 1) ||
        (has_end && pass->tally.has_power_loss))
        return NULL;
    guint64 entries = has_end ? 0 : pass->at.entries - pass->tally.entries_before;
    return add_damage(pass, QL_LOSS_POWER, (QlDamaged){pass->at.spot.position, .entries = entries});
}

/* Expiry excuses what is absent, but no text. */
static bool has_expired(const QlPass *pass)
{
    const QlListedChain *last = pass->is_cut ? ql_last_chain(pass->claim.chains) : pass->at.chain;
    return last->expired && !pass->tally.has_text_loss &&
           pass->chain_losses->len < QL_MOST_OF_A_KIND;
}

/* Entries that are proven before an authentic end do not count, so an open chain may grow. */
static void bind_losses(QlPass *pass, bool has_end)
{
    QlChainTally *tally = &pass->tally;
    QlId gaps = has_end ? tally->gaps.checksum : ql_gaps_unended(&tally->gaps);
    for (guint i = tally->losses_before; i < pass->chain_losses->len; i++) {
        QlChainLoss *own = &g_array_index(pass->chain_losses, QlChainLoss, i);
        if (!ql_is_zero(&gaps, sizeof gaps))
            ql_loss_extend(own->loss, ql_id_text(&gaps).text, NULL);
        own->loss->has_expired = has_expired(pass);
        own->is_bare = has_end && !tally->has_gap && !tally->has_power_loss &&
                       pass->chain_losses->len < QL_MOST_OF_A_KIND;
    }
    pass->has_last_loss = pass->chain_losses->len > tally->losses_before;
}

const QlLoss *ql_pass_leave_chain(QlPass *pass)
{
    const QlListedChain *chain = pass->at.chain;
    if (!chain)
        return NULL;
    pass->is_spoiled |= pass->at.skipped > 0;
    guint64 damaged = ql_pass_inline_damage(pass);
    pass->is_spoiled |= damaged > 0 && !ql_pass_doubts(pass, damaged);
    bool has_end = ql_pass_has_end(pass);
    bool is_flawless = pass->tally.has_ended && !pass->tally.has_detour;
    bool is_doubted = ql_pass_doubts(pass, QL_CHAIN_MAX_POSITIONS + 1);
    const QlLoss *loss = add_end_loss(pass, has_end);
    if (has_end)
        ql_pass_count_positions(pass, chain->end.pos, chain->end.pos);
    bind_losses(pass, has_end);
    pass->closed_chains += is_flawless || is_doubted || (has_end && pass->is_cut);
    pass->is_shifted |= is_doubted;
    if (pass->listener.leaving)
        pass->listener.leaving(pass->listener.data, &pass->at, is_flawless && !pass->has_last_loss);
    ql_pass_enter_chain(pass, pass->at.spot.chain + 1);
    return loss;
}
