/* Proves a file in the plain way: each interval as the format has it, one after another. */
#include "prove/parallel.h"

#define SEARCH_CHUNK ((size_t)65536)
#define DIGEST_CHUNK ((size_t)256 << 10)

static bool prove(QlPass *pass, const QlMark *mark, QlSpan tags, QlIntervalResult least)
{
    QlBlock state;
    if (ql_pass_check_interval(pass, mark, tags, &state) < least)
        return false;
    pass->state = state;
    ql_pass_take_interval(pass, mark, ql_reader_peek(pass->reader, mark->length));
    return true;
}

static bool is_at_offset(const QlPass *pass)
{
    return ql_reader_offset(pass->reader) == pass->at.chain->offset || pass->is_shifted ||
           !pass->claim.source.file;
}

static void take_open_entry(QlPass *pass)
{
    pass->is_spoiled |= !is_at_offset(pass);
    ql_pass_count_positions(pass, 1, 1);
    ql_state_derive(&pass->state, QL_USE_NEXT, &pass->state);
    pass->at.spot.position = 1;
}

static bool follow_detached(QlPass *pass)
{
    g_autoptr(QlTagFile) tag_file = ql_tag_file_new(pass->work, pass->at.chain, pass->at.spot.tags);
    if (pass->at.spot.position == 0)
        take_open_entry(pass);
    pass->is_spoiled |= !ql_tag_file_starts_well(tag_file) && !ql_pass_doubts(pass, 1);
    QlTagged tagged = {0};
    while (ql_tag_file_starts_well(tag_file) && !ql_work_has_failed(pass->work) &&
           ql_tag_file_next(tag_file, &tagged)) {
        pass->at.spot.tags = tagged.offset;
        if (!tagged.has_mark || (tagged.is_last && !ql_tag_file_ends_well(tag_file)) ||
            !prove(pass, &tagged.mark, tagged.tags, QL_INTERVAL_GOOD))
            break;
        if (!tagged.is_last)
            ql_prove_in_parallel(pass, tag_file);
    }
    return pass->tally.has_ended;
}

/* How far off the next control entry is, if it is no further than an interval can be long. */
static gssize measure_interval(QlReader *reader)
{
    for (size_t from = 0; from <= QL_INTERVAL_MAX_BYTES; from += SEARCH_CHUNK) {
        QlSpan text = ql_reader_peek(reader, from + SEARCH_CHUNK + sizeof QL_CONTROL_PREFIX);
        gssize found = ql_control_find(text, from);
        if (found >= 0 || text.length < from + SEARCH_CHUNK)
            return found;
    }
    if (ql_ends_line(ql_first_line(ql_reader_peek(reader, QL_INTERVAL_MAX_BYTES))))
        return -1;
    return (gssize)ql_first_line(ql_reader_peek(reader, QL_STORED_MAX)).length;
}

static QlInlineProofs *inline_proofs_of(QlPass *pass)
{
    if (!pass->inline_proofs)
        pass->inline_proofs = ql_inline_proofs_new(pass->work, pass->at.chain);
    return pass->inline_proofs;
}

guint64 ql_pass_inline_tags(QlPass *pass)
{
    return ql_inline_proofs_offset(inline_proofs_of(pass), pass->at.spot.position);
}

guint64 ql_pass_inline_damage(const QlPass *pass)
{
    return ql_inline_proofs_damage(pass->inline_proofs);
}

static bool prove_inline(QlPass *pass, const QlMark *mark)
{
    if (!prove(pass, mark, ql_span(NULL, 0), QL_INTERVAL_BAD_TAGS))
        return false;
    if (pass->at.chain->scheme.signature) {
        ql_inline_proofs_compare(inline_proofs_of(pass), mark);
        pass->tally.has_detour |= ql_pass_inline_damage(pass) > 0;
    }
    return true;
}

static bool prove_to_checkpoint(QlPass *pass)
{
    gssize length = measure_interval(pass->reader);
    if (length < 0)
        return false;
    QlSpan line = ql_first_line(
        ql_span_from(ql_reader_peek(pass->reader, (size_t)length + QL_MARK_MAX), (size_t)length));
    QlMark mark;
    if (!ql_ends_line(line) || !ql_mark_parse(line, &mark) || mark.kind != QL_MARK_CHECKPOINT ||
        !ql_id_equal(&mark.chain, &pass->at.chain->id) || mark.length != (guint64)length ||
        !prove_inline(pass, &mark))
        return false;
    ql_pass_take_control(pass, ql_reader_peek(pass->reader, line.length));
    return true;
}

static bool follow_inline(QlPass *pass)
{
    const QlListedChain *chain = pass->at.chain;
    if (pass->at.spot.position == 0) {
        QlSpan entry = ql_reader_peek(pass->reader, chain->entry_length);
        if (!ql_listed_chain_opens_with(chain, entry))
            return false;
        take_open_entry(pass);
        ql_pass_take_control(pass, entry);
    }
    while (!ql_work_has_failed(pass->work)) {
        ql_prove_in_parallel(pass, NULL);
        if (prove_inline(pass, &chain->end))
            return true;
        bool is_at_end = pass->at.spot.position == chain->end.since;
        if ((is_at_end && ql_pass_has_end(pass)) || !prove_to_checkpoint(pass))
            break;
    }
    return false;
}

bool ql_pass_follow(QlPass *pass)
{
    if (!pass->at.chain || pass->tally.has_ended)
        return pass->tally.has_ended;
    pass->alone_from = ql_reader_offset(pass->reader);
    return pass->at.chain->layout == QL_LAYOUT_INLINE ? follow_inline(pass) : follow_detached(pass);
}

/* If the text has changed, its end is left unread, where the first chain can then be sought. */
static void prove_digested(QlPass *pass, QlStartKind kind, guint64 length, const QlHash *expected)
{
    QlDigest *digest = ql_digest_new();
    size_t last = MIN(length, DIGEST_CHUNK);
    QlSpan chunk;
    for (guint64 rest = length - last;
         (chunk = ql_reader_peek(pass->reader, MIN(rest, DIGEST_CHUNK))).length > 0;
         rest -= chunk.length) {
        ql_digest_add(digest, chunk.data, chunk.length);
        ql_pass_take_other(pass, chunk);
    }
    chunk = ql_reader_peek(pass->reader, last);
    ql_digest_add(digest, chunk.data, chunk.length);
    QlHash hash;
    ql_digest_finish(digest, &hash);
    if (memcmp(&hash, expected, sizeof hash) == 0) {
        ql_pass_take_other(pass, chunk);
    } else {
        pass->at.start_unread = last;
        pass->is_spoiled = true;
    }
    pass->at.start = kind;
    pass->at.start_lines = pass->at.line - 1;
}

static void prove_start(QlPass *pass)
{
    const QlListedChain *carrier = pass->claim.carrier;
    const QlListedChain *first = pass->at.chain;
    if (carrier && carrier->end.cut > 0)
        prove_digested(pass, QL_START_CARRIED, (guint64)carrier->end.cut, &carrier->end.carried);
    else if (first && first == pass->claim.log->adopter && first->offset > 0 &&
             !ql_is_zero(&first->adopted, sizeof first->adopted))
        prove_digested(pass, QL_START_ADOPTED, first->offset, &first->adopted);
}

/* Whether the chain that has just ended leaves nothing to be said. */
static bool ends_plainly(QlPass *pass)
{
    const GPtrArray *chains = pass->claim.chains;
    guint next = pass->at.spot.chain + 1;
    if (pass->tally.has_detour || pass->at.chain->end.doubt != QL_NONE)
        return false;
    return next < chains->len
               ? ((QlListedChain *)chains->pdata[next])->offset == pass->at.chain->end.end
               : ql_reader_peek(pass->reader, 1).length == 0;
}

void ql_pass_follow_all(QlPass *pass)
{
    const QlListedChain *first = pass->at.chain;
    if (pass->at.spot.position > 0 || pass->at.spot.chain > 0 || pass->at.start != QL_START_PLAIN ||
        (first && first->offset > ql_source_furthest(pass->claim.source)))
        return;
    if (pass->claim.source.file)
        prove_start(pass);
    if (!first || pass->at.start_unread > 0 || !is_at_offset(pass))
        return;
    while (ql_pass_follow(pass) && ends_plainly(pass))
        ql_pass_leave_chain(pass);
}
