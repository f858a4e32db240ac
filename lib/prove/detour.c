/* The ways in which a caller can steer a pass past damage. */
#include "prove/pass-private.h"

/* Stepping this far is cheaper than seeking. */
#define NEAR 256

QlSpan ql_pass_skip(QlPass *pass, size_t size)
{
    QlSpan text = ql_reader_peek(pass->reader, size);
    if (pass->is_counted && text.length > 0)
        ql_checksum_add(&pass->at.skipped_checksum, text);
    pass->at.skipped += text.length;
    ql_pass_take_other(pass, text);
    return text;
}

static bool begin_detour(QlPass *pass)
{
    pass->tally.has_detour = true;
    return pass->at.chain && !pass->tally.has_ended;
}

bool ql_pass_prove_interval(QlPass *pass, const QlMark *mark, QlSpan tags, bool *are_tags_right)
{
    QlBlock state;
    /* No close or head counts but the one in the ledger or the snapshot. */
    if (!begin_detour(pass) || mark->since < pass->tally.gaps.reached)
        return false;
    mark = mark->kind == QL_MARK_CHECKPOINT ? mark : &pass->at.chain->end;
    QlIntervalResult result = ql_pass_check_interval(pass, mark, tags, &state);
    if (result == QL_INTERVAL_BAD)
        return false;
    *are_tags_right = result == QL_INTERVAL_GOOD;
    /* What is not in doubt needs no detour, unless the tag file has been changed. */
    pass->is_spoiled |= !(*are_tags_right && pass->is_cut) && !ql_pass_doubts(pass, mark->pos);
    pass->state = state;
    ql_pass_take_interval(pass, mark, ql_reader_peek(pass->reader, mark->length));
    return true;
}

/* Anyone can make the tags of a signed chain, so they count only as its signature covers them. */
static void read_tags(QlPass *pass, guint64 offset)
{
    QlLineProofs *proofs = &pass->line_proofs;
    const QlListedChain *chain = pass->at.chain;
    const QlTagged *tagged = &proofs->tagged;
    if (proofs->tag_file)
        ql_tag_file_seek(proofs->tag_file, offset);
    else
        proofs->tag_file = ql_tag_file_new(pass->work, chain, offset);
    ql_tag_file_next(proofs->tag_file, &proofs->tagged);
    proofs->is_usable = true;
    if (!chain->scheme.signature)
        return;
    proofs->is_usable =
        tagged->has_mark && ql_signed_are_tags_committed(&tagged->mark, tagged->tags) &&
        ql_chain_keys_authenticate(ql_pass_keys(pass, pass->at.spot.chain), &tagged->mark);
    proofs->state = tagged->mark.proof.salt;
    proofs->taken = tagged->mark.since;
}

/* NULL if there is none. */
static const uint8_t *find_tag(QlPass *pass, guint64 position, QlTagPlace place)
{
    const QlLineProofs *proofs = &pass->line_proofs;
    const QlListedChain *chain = pass->at.chain;
    if (!proofs->tag_file || proofs->tagged.offset != place.offset)
        read_tags(pass, place.offset);
    size_t size = ql_tag_record_size(chain->scheme);
    bool is_there =
        proofs->is_usable && place.index < proofs->tagged.tags.length / size &&
        (!chain->scheme.signature || position == proofs->tagged.mark.since + 1 + place.index);
    return is_there ? proofs->tagged.tags.data + place.index * size + 1 : NULL;
}

static bool reach(QlPass *pass, guint64 taken)
{
    QlLineProofs *proofs = &pass->line_proofs;
    bool is_ahead = proofs->taken > 0 && taken >= proofs->taken;
    if (pass->at.chain->scheme.signature ? is_ahead : is_ahead && taken - proofs->taken < NEAR)
        ql_state_advance(&proofs->state, taken - proofs->taken);
    else if (pass->at.chain->scheme.signature ||
             !ql_chain_keys_after(ql_pass_keys(pass, pass->at.spot.chain), taken, &proofs->state))
        return false;
    proofs->taken = taken;
    return true;
}

bool ql_pass_prove_line(QlPass *pass, size_t length, guint64 position, QlTagPlace place)
{
    const QlListedChain *chain = pass->at.chain;
    if (!begin_detour(pass) || chain->mode != QL_MODE_TAGS ||
        position <= pass->tally.gaps.reached || position > QL_CHAIN_MAX_POSITIONS)
        return false;
    bool has_tag_file = chain->layout == QL_LAYOUT_DETACHED || chain->scheme.signature;
    const uint8_t *tag = has_tag_file ? find_tag(pass, position, place) : NULL;
    QlSpan line = ql_first_line(ql_reader_peek(pass->reader, length));
    if ((has_tag_file && !tag) || !reach(pass, position - 1) ||
        !ql_line_check(chain, line, position, &pass->line_proofs.state, tag))
        return false;
    ql_pass_count_positions(pass, position, position + ql_line_positions(chain, line) - 1);
    ql_pass_take_entries(pass, line, 1, position);
    return true;
}

/* Any other control entry would be text that nothing accounts for, however authentic. */
static bool is_later_checkpoint(const QlPass *pass, QlSpan line, QlMark *mark)
{
    return pass->at.chain->layout == QL_LAYOUT_INLINE && ql_ends_line(line) &&
           ql_mark_parse(line, mark) && mark->kind == QL_MARK_CHECKPOINT &&
           mark->pos > pass->tally.gaps.reached;
}

bool ql_pass_jump(QlPass *pass, const QlMark *mark, bool is_past, guint64 tags)
{
    QlMark own;
    QlSpan line = ql_first_line(ql_reader_peek(pass->reader, is_past ? QL_MARK_MAX : 0));
    if (!begin_detour(pass) || (is_past && !is_later_checkpoint(pass, line, &own)))
        return false;
    mark = is_past ? &own : mark;
    guint chain = pass->at.spot.chain;
    QlSpot spot = {chain, mark->since, mark->entries - mark->lines, mark->bytes - mark->length,
                   tags,  mark->began};
    if (is_past)
        spot = (QlSpot){chain,       mark->pos, mark->entries,
                        mark->bytes, tags,      mark->lines > 0 ? mark->ended : mark->time};
    QlChainKeys *keys = ql_pass_keys(pass, chain);
    if (spot.position < pass->tally.gaps.reached || !ql_chain_keys_authenticate(keys, mark) ||
        !ql_chain_keys_after(keys, spot.position, &pass->state))
        return false;
    ql_pass_count_positions(pass, spot.position, spot.position);
    pass->at.spot = spot;
    ql_pass_take_control(pass, line);
    return true;
}
