/* XMAC of many lines of one buffer, for vaes.c. A pair of blocks is one load, which reaches into
 * the neighbouring lines, and the chain's Update goes through the rounds with each line's blocks.
 */
#ifndef QL_CRYPTO_VAES_LINES_H
#define QL_CRYPTO_VAES_LINES_H

#include "crypto/vaes-lead.h"

/* Fewer lines do not repay the start of the lead. */
#define LINES_LEAST 8
/* In one batch, whose keys are on the stack. */
#define LINES_MOST ((size_t)128)

/* While Update goes through its rounds, the AES units have time for seven pairs. So lines up to
 * that length can all take one path, with no branch on a length that cannot be predicted. */
#define PADDED_MOST (7 * PAIR_SIZE)
#define COUNTED_MOST (COUNTED_PAIRS * PAIR_SIZE)
/* How far before a line's start a load can reach, and how far after that of a padded one. */
#define REACH_BEFORE QL_COUNTER_SIZE
#define REACH_AFTER (PADDED_MOST + QL_COUNTER_SIZE)

/* From the 32 bytes at a pair's place, moves the second block to where the high lane needs it. */
KERNEL Vector spread(Vector bytes)
{
    return _mm256_shuffle_epi8(bytes, _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
                                                       14, 15, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
                                                       10, 11, 12, 13));
}

KERNEL Vector load_pair(const uint8_t *line, size_t pair)
{
    return load_wide(line + pair * PAIR_SIZE - QL_COUNTER_SIZE);
}

#define WINDOW_BYTE(i) ((i) < PADDED_MOST + QL_COUNTER_SIZE ? 0xff : 0)

/* A line of ones of that length, followed by zeros. */
KERNEL const uint8_t *window(size_t length)
{
    static const uint8_t bytes[] = {ROWS_100(WINDOW_BYTE, 0), ROWS_100(WINDOW_BYTE, 100),
                                    ROWS_100(WINDOW_BYTE, 200), ROWS_100(WINDOW_BYTE, 300)};
    return unknown(bytes + QL_COUNTER_SIZE + PADDED_MOST - length);
}

#define BLOCKS_OF(length) ((length) ? ((length) + QL_PAYLOAD_SIZE - 1) / QL_PAYLOAD_SIZE : 1)
#define ODD_BLOCKS(length) (BLOCKS_OF(length) % 2)

/* Takes the keyed pairs from x[1] on through AES, and with them the lead one step on. */
KERNEL Vector weave_with_lead(Lead *lead, Vector *x, size_t pairs, size_t length)
{
    static const uint8_t odd[] = {ROWS_100(ODD_BLOCKS, 0), ROWS_100(ODD_BLOCKS, 100)};
    Vector mask;

    x[0] = lead_input(lead, &mask);
    weave_rounds(x, 1 + pairs);
    lead_push(lead, _mm256_aesenclast_epi128(x[0], vector_xor(mask, last_round_key())));
    return weave_ragged_sum(x + 1, pairs, odd[length]);
}

#define COUNTER(length, block)                                                                     \
    ((block) < BLOCKS_OF(length)    ? (block)                                                      \
     : (block) == BLOCKS_OF(length) ? (QL_PAYLOAD_SIZE + 1) * (block) - (length)                   \
                                    : 0)
#define LANE_COUNTERS(length, first)                                                               \
    COUNTER(length, first), COUNTER(length, (first) + 2), COUNTER(length, (first) + 4),            \
        COUNTER(length, (first) + 6), COUNTER(length, (first) + 8), COUNTER(length, (first) + 10), \
        COUNTER(length, (first) + 12), 0
#define PADDED_COUNTERS(length) LANE_COUNTERS(length, 1), LANE_COUNTERS(length, 2)

/* The shares of a line of at most `pairs` pairs. The blocks past its end are all zero, counter
 * included, so their shares cancel two by two. */
KERNEL Vector share_padded(Lead *lead, Vector key, QlSpan line, size_t pairs)
{
    /* A load from word i of a length's sixteen starts each lane with its counter in pair i. */
    static const _Alignas(Vector)
        uint16_t counters[] = {ROWS_100(PADDED_COUNTERS, 0), ROWS_100(PADDED_COUNTERS, 100)};
    const uint16_t *own = (const void *)unknown(counters + 16 * line.length);
    const uint8_t *ones = window(line.length);
    Vector x[1 + PADDED_MOST / PAIR_SIZE];

#pragma GCC unroll 16
    for (size_t i = 0; i < pairs; i++)
        x[1 + i] = keyed(key, spread(_mm256_and_si256(load_pair(line.data, i), load_pair(ones, i))),
                         load_wide(own + i));
    return weave_with_lead(lead, x, pairs, line.length);
}

#define PAD(length, size) ((length) < (size) ? (size) - (length) : 0)
#define PADS(length)                                                                               \
    {                                                                                              \
        PAD(length, QL_PAYLOAD_SIZE), 0, PAD(length, 2 * QL_PAYLOAD_SIZE), 0                       \
    }

/* The shares of a line's last `pairs` pairs, of which the last has `rest` bytes. */
KERNEL Vector share_ending(Lead *lead, Vector key, const uint8_t *text, const Vector *counters,
                           size_t pairs, size_t rest)
{
    static const Vector pads[] = {ROWS_20(PADS, 0), ROWS_20(PADS, 20)};
    Vector x[1 + WOVEN_MOST];

#pragma GCC unroll 16
    for (size_t i = 0; i + 1 < pairs; i++)
        x[1 + i] = keyed(key, spread(load_pair(text, i)), counters[i]);
    x[pairs] =
        keyed(key, spread(_mm256_and_si256(load_pair(text, pairs - 1), load_pair(window(rest), 0))),
              _mm256_add_epi16(counters[pairs - 1], pads[rest]));
    return weave_with_lead(lead, x, pairs, rest);
}

/* The shares of a line of more than PADDED_MOST bytes, and at most COUNTED_MOST. */
KERNEL Vector share_counted(Lead *lead, Vector key, QlSpan line)
{
    size_t pairs = ((uint32_t)line.length + PAIR_SIZE - 1) / PAIR_SIZE;
    const size_t rest = line.length - (pairs - 1) * PAIR_SIZE;
    const Vector *counters = pair_counters();
    const uint8_t *text = line.data;
    Vector sum = _mm256_setzero_si256();

    for (; pairs > WOVEN_MOST; pairs -= WOVEN_GROUP) {
        Vector x[WOVEN_GROUP];
#pragma GCC unroll 16
        for (size_t i = 0; i < WOVEN_GROUP; i++)
            x[i] = keyed(key, spread(load_pair(text, i)), counters[i]);
        weave_rounds(x, WOVEN_GROUP);
        sum = weave_sum(sum, x, WOVEN_GROUP);
        text += WOVEN_GROUP * PAIR_SIZE;
        counters += WOVEN_GROUP;
    }
    _Static_assert(WOVEN_MOST - WOVEN_GROUP + 1 == 5, "the cases start at the fewest pairs left");
    switch (pairs) {
    case 5:
        return vector_xor(sum, share_ending(lead, key, text, counters, 5, rest));
    case 6:
        return vector_xor(sum, share_ending(lead, key, text, counters, 6, rest));
    case 7:
        return vector_xor(sum, share_ending(lead, key, text, counters, 7, rest));
    case 8:
        return vector_xor(sum, share_ending(lead, key, text, counters, 8, rest));
    case 9:
        return vector_xor(sum, share_ending(lead, key, text, counters, 9, rest));
    case 10:
        return vector_xor(sum, share_ending(lead, key, text, counters, 10, rest));
    default:
        return vector_xor(sum, share_ending(lead, key, text, counters, WOVEN_MOST, rest));
    }
}

typedef struct {
    const QlSpan *lines;
    size_t count;
    QlBlock *tags;
    Vector *steps;    /* the lead's, from before the first line */
    uintptr_t lowest; /* the lowest start from which a line can be loaded */
    size_t room;      /* how far above that a padded one can start */
} Batch;

KERNEL bool is_padded(const Batch *batch, QlSpan line, size_t pairs)
{
    return line.length <= pairs * PAIR_SIZE && (uintptr_t)line.data - batch->lowest <= batch->room;
}

KERNEL bool is_counted(const Batch *batch, QlSpan line)
{
    const size_t at = (uintptr_t)line.data - batch->lowest;

    return line.length > PADDED_MOST && line.length <= COUNTED_MOST && at <= batch->room &&
           at + line.length + sizeof(Vector) <= batch->room + REACH_AFTER;
}

/* Each of these tags lines from line i for as long as they are of its kind, and returns the next.
 */

KERNEL size_t run_padded(const Batch *restrict batch, size_t i, size_t pairs)
{
    for (Lead lead = lead_at(batch->steps + i);
         i < batch->count && is_padded(batch, batch->lines[i], pairs); i++) {
        Vector key = lead_key(&lead);
        vector_store(&batch->tags[i], fold(share_padded(&lead, key, batch->lines[i], pairs), key));
    }
    return i;
}

/* Apart, each loop has all the registers. */
#define RUN static TARGET __attribute__((noinline)) size_t

/* Never goes back to fewer pairs, since the processor could not predict when. */
RUN run_any_padded(const Batch *restrict batch, size_t i)
{
    return run_padded(batch, run_padded(batch, run_padded(batch, i, 3), 5), 7);
}

RUN run_counted(const Batch *restrict batch, size_t i)
{
    for (Lead lead = lead_at(batch->steps + i);
         i < batch->count && is_counted(batch, batch->lines[i]); i++) {
        Vector key = lead_key(&lead);
        vector_store(&batch->tags[i], fold(share_counted(&lead, key, batch->lines[i]), key));
    }
    return i;
}

/* For a line that is very long, or too near an end of the buffer. */
RUN run_one(const Batch *batch, size_t i)
{
    const QlSpan line = batch->lines[i];
    Lead lead = lead_at(batch->steps + i);
    const Vector key = lead_key(&lead);

    lead_advance(&lead);
    vector_store(&batch->tags[i], line.length < WOVEN_LEAST
                                      ? xmac_any(key, line.data, line.length)
                                      : xmac_woven(key, line.data, line.length));
    return i + 1;
}

KERNEL void add_tags(QlBlock *aggregate, const QlBlock *tags, size_t count)
{
    Vector pairs = _mm256_setzero_si256();

#pragma GCC unroll 4
    for (size_t i = count % 2; i < count; i += 2)
        pairs = vector_xor(pairs, load_wide(tags + i));
    vector_store(aggregate, fold(pairs, vector_load(aggregate)));
    if (count % 2)
        ql_block_xor(aggregate, tags);
}

/* Stops before an entry that takes two positions. Returns how many it has tagged. */
KERNEL size_t tag_batch(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate)
{
    Vector steps[STEPS_FOR(LINES_MOST)];
    const Batch batch = {entries.spans,
                         entries.count,
                         tags,
                         lead_start(vector_load(state), steps),
                         (uintptr_t)entries.buffer.data + REACH_BEFORE,
                         entries.buffer.length - REACH_BEFORE - REACH_AFTER};
    size_t i = 0;

    while (i < batch.count && batch.lines[i].length <= QL_XMAC_MAX)
        if (is_padded(&batch, batch.lines[i], PADDED_MOST / PAIR_SIZE))
            i = run_any_padded(&batch, i);
        else
            i = is_counted(&batch, batch.lines[i]) ? run_counted(&batch, i) : run_one(&batch, i);
    vector_store(state, batch.steps[i - 1]);
    add_tags(aggregate, tags, i);
    return i;
}

static TARGET void tag_lines(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate)
{
    while (entries.count > 0) {
        QlEntries batch = entries;
        if (entries.count >= LINES_LEAST && entries.buffer.length >= REACH_BEFORE + REACH_AFTER &&
            entries.spans->length <= QL_XMAC_MAX) {
            batch.count = batch.count < LINES_MOST ? batch.count : LINES_MOST;
            batch.count = tag_batch(state, batch, tags, aggregate);
        } else {
            batch.count = entries.spans->length > QL_XMAC_MAX ? 1 : batch.count;
            kernel_tag_entries(state, batch, tags, aggregate);
        }
        entries.spans += batch.count;
        entries.count -= batch.count;
        tags += batch.count;
    }
}

#endif
