/* XMAC of one log line, for vaes.c. The AES units need eight independent rounds to be kept busy,
 * and the processor does not look far enough ahead to find them in blocks that come one after
 * another. So a line's blocks go through each round together. */
#ifndef QL_CRYPTO_VAES_WOVEN_H
#define QL_CRYPTO_VAES_WOVEN_H

/* Three blocks, so that the last two do not include the first. */
#define WOVEN_LEAST (2 * QL_PAYLOAD_SIZE + 1)
#define PAIR_SIZE ((size_t)2 * QL_PAYLOAD_SIZE)
/* In pairs of blocks. The registers hold no more. */
#define WOVEN_MOST 11
#define WOVEN_GROUP 7

/* The rows of a table. */
#define ROWS_4(row, n) row(n), row((n) + 1), row((n) + 2), row((n) + 3)
#define ROWS_20(row, n)                                                                            \
    ROWS_4(row, n), ROWS_4(row, (n) + 4), ROWS_4(row, (n) + 8), ROWS_4(row, (n) + 12),             \
        ROWS_4(row, (n) + 16)
#define ROWS_100(row, n)                                                                           \
    ROWS_20(row, n), ROWS_20(row, (n) + 20), ROWS_20(row, (n) + 40), ROWS_20(row, (n) + 60),       \
        ROWS_20(row, (n) + 80)

#define COUNTED_PAIRS 100
#define COUNTERS_OF_PAIR(pair)                                                                     \
    {                                                                                              \
        2 * (pair) + 1, 0, 2 * (pair) + 2, 0                                                       \
    }

/* Hides what a table holds. The compiler would keep it in the registers, and spill the blocks. */
KERNEL const uint8_t *unknown(const void *table)
{
    __asm__ volatile("" : "+r"(table));
    return table;
}

KERNEL Vector load_wide(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

KERNEL const Vector *pair_counters(void)
{
    static const Vector counters[COUNTED_PAIRS] = {ROWS_100(COUNTERS_OF_PAIR, 0)};
    return (const void *)unknown(counters);
}

KERNEL Vector last_round_key(void)
{
    return vector_load(unknown(ql_round_keys[QL_AES_ROUNDS]));
}

KERNEL void weave_rounds(Vector *x, size_t count)
{
    const uint8_t *keys = unknown(ql_round_keys);

#pragma GCC unroll 9
    for (size_t round = 1; round < QL_AES_ROUNDS; round++) {
        Vector key = vector_load(keys + round * QL_BLOCK_SIZE);
#pragma GCC unroll 16
        for (size_t i = 0; i < count; i++) {
            x[i] = _mm256_aesenc_epi128(x[i], key);
            /* Keeps the compiler from putting each block's rounds back together. */
            __asm__ volatile("" : "+x"(x[i]));
        }
    }
}

/* Leaves out the last round key, which would cancel when the two lanes are added. With one sum,
 * each last round would wait for the one before. */
KERNEL Vector weave_sum(Vector sum, const Vector *x, size_t count)
{
    Vector sums[3] = {_mm256_setzero_si256(), _mm256_setzero_si256(), _mm256_setzero_si256()};

#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        sums[i % 3] = _mm256_aesenclast_epi128(x[i], sums[i % 3]);
    return vector_xor(vector_xor(sum, sums[2]), vector_xor(sums[0], sums[1]));
}

/* As weave_sum(), but of the last vector's high lane only if the blocks are even in number. */
KERNEL Vector weave_ragged_sum(const Vector *x, size_t count, size_t odd)
{
    static const Vector kept[] = {{-1, -1, -1, -1}, {-1, -1, 0, 0}};
    Vector last = _mm256_aesenclast_epi128(x[count - 1], last_round_key());

    return weave_sum(_mm256_and_si256(last, kept[odd]), x, count - 1);
}

/* The tag, in the low lane. */
KERNEL Vector fold(Vector sum, Vector key)
{
    return vector_xor(vector_xor(sum, key),
                      _mm256_zextsi128_si256(_mm256_extracti128_si256(sum, 1)));
}

/* The first two bytes of each lane of `text` give way to its counter. */
KERNEL Vector keyed(Vector key, Vector text, Vector counters)
{
    return vector_xor(_mm256_blend_epi16(text, counters, 1), key);
}

KERNEL Vector load_inner_pair(const uint8_t *message, size_t pair)
{
    return _mm256_setr_m128i(load_inner(message, 2 * pair), load_inner(message, 2 * pair + 1));
}

/* Adds the WOVEN_GROUP pairs from pair `first`, which is not 0. */
KERNEL Vector weave_group(Vector sum, Vector key, const uint8_t *message, size_t first)
{
    const Vector *counters = pair_counters();
    Vector before = _mm256_set1_epi16((short)(2 * first));
    Vector x[WOVEN_GROUP];

    message += first * PAIR_SIZE;
#pragma GCC unroll 16
    for (size_t i = 0; i < WOVEN_GROUP; i++)
        x[i] = keyed(key, load_inner_pair(message, i), _mm256_add_epi16(before, counters[i]));
    weave_rounds(x, WOVEN_GROUP);
    return weave_sum(sum, x, WOVEN_GROUP);
}

/* The shares of the first `pairs` pairs, and of the keyed `ending`. */
KERNEL Vector weave_start(Vector key, const uint8_t *message, size_t pairs, Vector ending,
                          size_t odd)
{
    const Vector *counters = pair_counters();
    __m128i first = _mm_slli_si128(_mm_loadu_si128((const void *)message), QL_COUNTER_SIZE);
    Vector x[WOVEN_MOST + 1];

    x[0] = keyed(key, _mm256_setr_m128i(first, load_inner(message, 1)), counters[0]);
#pragma GCC unroll 16
    for (size_t i = 1; i < pairs; i++)
        x[i] = keyed(key, load_inner_pair(message, i), counters[i]);
    x[pairs] = ending;
    weave_rounds(x, pairs + 1);
    return weave_ragged_sum(x, pairs + 1, odd);
}

/* Each case has its count as a constant, so that its blocks stay in registers. */
KERNEL Vector weave_any_start(Vector key, const uint8_t *message, size_t pairs, Vector ending,
                              size_t odd)
{
    switch (pairs) {
    case 1:
        return weave_start(key, message, 1, ending, odd);
    case 2:
        return weave_start(key, message, 2, ending, odd);
    case 3:
        return weave_start(key, message, 3, ending, odd);
    case 4:
        return weave_start(key, message, 4, ending, odd);
    case 5:
        return weave_start(key, message, 5, ending, odd);
    case 6:
        return weave_start(key, message, 6, ending, odd);
    case 7:
        return weave_start(key, message, 7, ending, odd);
    case 8:
        return weave_start(key, message, 8, ending, odd);
    case 9:
        return weave_start(key, message, 9, ending, odd);
    case 10:
        return weave_start(key, message, 10, ending, odd);
    default:
        return weave_start(key, message, WOVEN_MOST, ending, odd);
    }
}

/* The ending is the last block and the one before, which a pair has too if the blocks are odd. */
KERNEL Vector xmac_woven(Vector key, const uint8_t *message, size_t length)
{
    const size_t blocks = ((uint32_t)length + QL_PAYLOAD_SIZE - 1) / QL_PAYLOAD_SIZE;
    const size_t pad = blocks * QL_PAYLOAD_SIZE - length;
    __m128i last =
        _mm_shuffle_epi8(_mm_loadu_si128((const void *)(message + length - QL_BLOCK_SIZE)),
                         _mm_loadu_si128((const void *)(ql_pad_shuffle + pad)));
    Vector ending = keyed(key, _mm256_setr_m128i(last, load_inner(message, blocks - 2)),
                          pair_of_numbers(blocks + pad, blocks - 1));
    const size_t pairs = (blocks - 1) / 2;
    size_t done = pairs;

    while (done > WOVEN_MOST)
        done -= WOVEN_GROUP;
    Vector sum = weave_any_start(key, message, done, ending, blocks % 2);
    for (; done < pairs; done += WOVEN_GROUP)
        sum = weave_group(sum, key, message, done);
    return fold(sum, key);
}

/* Returns the XMAC under the data key of `state`, which it advances. The key is sooner made in a
 * vector of its own, as nothing then crosses a lane. */
KERNEL Vector seal_woven(Vector *state, const uint8_t *message, size_t length)
{
    Vector x[] = {vector_xor(*state, pair_of_numbers(QL_USE_DATA, QL_USE_DATA)), *state};

    weave_rounds(x, 2);
    Vector mask = vector_xor(*state, last_round_key());
    *state = _mm256_aesenclast_epi128(x[1], mask);
    return xmac_woven(_mm256_aesenclast_epi128(x[0], mask), message, length);
}

#endif
