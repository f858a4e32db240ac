/* The steps that every part of a pass takes. */
#include "crypto/secret.h"
#include "prove/pass-private.h"

static void forget_chain(QlPass *pass)
{
    g_clear_pointer(&pass->keys, ql_chain_keys_free);
    g_clear_pointer(&pass->inline_proofs, ql_inline_proofs_free);
    g_clear_pointer(&pass->line_proofs.tag_file, ql_tag_file_free);
    ql_secret_wipe(&pass->line_proofs, sizeof pass->line_proofs);
    ql_secret_wipe(&pass->state, sizeof pass->state);
}

void ql_pass_enter_chain(QlPass *pass, guint index)
{
    forget_chain(pass);
    const GPtrArray *chains = pass->claim.chains;
    const QlListedChain *chain = pass->at.chain = index < chains->len ? chains->pdata[index] : NULL;
    pass->at.spot = (QlSpot){index, .time = chain ? chain->opened : pass->at.spot.time};
    pass->tally = (QlChainTally){chain && chain->has_end ? QL_END_UNTRIED : QL_END_NONE,
                                 .entries_before = pass->at.entries,
                                 .losses_before = pass->chain_losses->len};
    if (chain)
        pass->state = chain->seed;
}

QlPass *ql_pass_new(QlWork *work, const QlClaim *claim, unsigned undo,
                    const QlPassListener *listener)
{
    QlPass *pass = g_new(QlPass, 1);
    *pass = (QlPass){work,
                     *claim,
                     listener ? *listener : (QlPassListener){0},
                     .at.line = 1,
                     .losses = ql_losses_new(work->scope),
                     .chain_losses = g_array_new(FALSE, FALSE, sizeof(QlChainLoss)),
                     .chains_end = QL_UNLIMITED};
    pass->claim.chains = g_ptr_array_new();
    g_ptr_array_extend(pass->claim.chains, claim->chains, NULL, NULL);
    pass->reader = ql_source_open_claim(work, claim, &pass->open_error);
    if (undo)
        ql_reader_set_undo(pass->reader, undo);
    ql_pass_enter_chain(pass, 0);
    return pass;
}

void ql_pass_free(QlPass *pass)
{
    forget_chain(pass);
    g_clear_pointer(&pass->far_keys, ql_chain_keys_free);
    g_clear_pointer(&pass->losses, ql_losses_free);
    g_array_unref(pass->chain_losses);
    g_ptr_array_unref(pass->claim.chains);
    ql_reader_free(pass->reader);
    g_free(pass);
}

const QlPassAt *ql_pass_at(const QlPass *pass)
{
    return &pass->at;
}

const QlReader *ql_pass_reader(const QlPass *pass)
{
    return pass->reader;
}

QlSpan ql_pass_peek(QlPass *pass, size_t size)
{
    return ql_reader_peek(pass->reader, size);
}

const char *ql_pass_obstacle(const QlPass *pass)
{
    return ql_source_obstacle(pass->reader, pass->open_error);
}

QlChainKeys *ql_pass_keys(QlPass *pass, guint chain)
{
    bool is_far = chain != pass->at.spot.chain;
    QlChainKeys **keys = is_far ? &pass->far_keys : &pass->keys;
    if (is_far && pass->far_chain != chain) {
        g_clear_pointer(keys, ql_chain_keys_free);
        pass->far_chain = chain;
    }
    if (!*keys)
        *keys =
            ql_chain_keys_new(pass->work, pass->claim.chains->pdata[chain], &pass->work->credit);
    return *keys;
}

bool ql_pass_has_end(QlPass *pass)
{
    if (pass->tally.end == QL_END_UNTRIED)
        pass->tally.end = ql_chain_keys_authenticate(ql_pass_keys(pass, pass->at.spot.chain),
                                                     &pass->at.chain->end)
                              ? QL_END_AUTHENTIC
                              : QL_END_NONE;
    return pass->tally.end == QL_END_AUTHENTIC;
}

bool ql_pass_doubts(QlPass *pass, guint64 position)
{
    const QlListedChain *chain = pass->at.chain;
    if (!ql_pass_has_end(pass))
        return chain && chain->may_lack_end;
    return chain->end.doubt != QL_NONE && (gint64)position > chain->end.doubt;
}

void ql_pass_count_positions(QlPass *pass, guint64 first, guint64 last)
{
    QlChainTally *tally = &pass->tally;
    bool is_gap = first > tally->gaps.reached + 1;
    bool needs_doubt = tally->awaits_doubt || (is_gap && !pass->is_cut);
    pass->is_spoiled |= pass->at.skipped > 0 || (needs_doubt && !ql_pass_doubts(pass, first));
    pass->at.skipped = 0;
    pass->at.skipped_checksum = (QlId){0};
    tally->awaits_doubt = false;
    tally->has_gap |= is_gap;
    ql_gaps_prove(&tally->gaps, first, last);
}

bool ql_spot_leads_to(const QlSpot *spot, const QlMark *mark)
{
    return mark->since == spot->position && mark->entries == spot->entries + mark->lines &&
           mark->bytes == spot->bytes + mark->length;
}

QlIntervalResult ql_pass_check_interval(QlPass *pass, const QlMark *mark, QlSpan tags,
                                        QlBlock *state)
{
    if (!ql_spot_leads_to(&pass->at.spot, mark))
        return QL_INTERVAL_BAD;
    const QlListedChain *chain = pass->at.chain;
    QlSpan text = ql_reader_peek(pass->reader, mark->length);
    *state = pass->state;
    QlIntervalResult result = ql_interval_check(chain, mark, text, tags, state);
    if (result != QL_INTERVAL_BAD &&
        (!chain->scheme.signature ||
         ql_chain_keys_authenticate(ql_pass_keys(pass, pass->at.spot.chain), mark)))
        return result;
    ql_credit_spend(&pass->work->credit, text.length);
    return QL_INTERVAL_BAD;
}

static void consume(QlPass *pass, QlSpan text, guint64 line_ends)
{
    if (text.data)
        ql_reader_consume(pass->reader, text.length);
    pass->at.line += line_ends;
    if (pass->is_counted)
        ql_credit_earn(&pass->work->credit, text.length);
}

void ql_pass_take_entries(QlPass *pass, QlSpan text, guint64 lines, guint64 position)
{
    ql_anchor_check_take_entries(pass->anchor, &pass->at.chain->id, text, lines);
    if (pass->listener.entries)
        pass->listener.entries(pass->listener.data, &pass->at, text, lines, position);
    pass->at.entries += lines;
    if (ql_reader_offset(pass->reader) < ql_reader_file_end(pass->reader))
        pass->at.entries_in_file += lines;
    consume(pass, text, lines);
}

void ql_pass_take_interval(QlPass *pass, const QlMark *mark, QlSpan text)
{
    ql_pass_count_positions(pass, mark->since + 1, mark->pos);
    ql_anchor_check_take_mark(pass->anchor, &pass->at.chain->id, mark);
    if (pass->listener.interval)
        pass->listener.interval(pass->listener.data, &pass->at, mark, text);
    ql_pass_take_entries(pass, text, mark->lines, mark->since + 1);
    pass->at.spot = (QlSpot){pass->at.spot.chain, mark->pos, mark->entries, mark->bytes,
                             .time = mark->lines > 0 ? mark->ended : mark->time};
    if (mark->kind == QL_MARK_CHECKPOINT)
        return;
    pass->tally.end = QL_END_AUTHENTIC;
    pass->tally.has_ended = true;
    if (pass->at.spot.chain + 1 == pass->claim.chains->len)
        pass->chains_end = ql_reader_offset(pass->reader);
}

void ql_pass_take_control(QlPass *pass, QlSpan line)
{
    if (pass->listener.other)
        pass->listener.other(pass->listener.data, &pass->at, line, true);
    pass->at.spot.bytes += line.length;
    consume(pass, line, line.length > 0);
}

void ql_pass_take_other(QlPass *pass, QlSpan text)
{
    if (pass->listener.other)
        pass->listener.other(pass->listener.data, &pass->at, text, false);
    consume(pass, text, ql_lines_count(text));
}
