/* XMAC of a log line, for vaes.c. The AES units need eight independent rounds to be kept busy, and
 * the processor does not look far enough ahead to find them in blocks that come one after another.
 * So a line's blocks, and the next Update, go through each round together. */
#ifndef QL_CRYPTO_VAES_WOVEN_H
#define QL_CRYPTO_VAES_WOVEN_H

/* Three blocks, so that the last two do not include the first. */
#define WOVEN_LEAST (2 * QL_PAYLOAD_SIZE + 1)
/* In pairs of blocks. The registers hold no more. */
#define WOVEN_MOST 11
#define WOVEN_GROUP 8
#define WOVEN_SHORT 5

/* Hides what a table holds. The compiler would keep it in the registers, and spill the blocks. */
KERNEL const uint8_t *unknown(const void *table)
{
    __asm__ volatile("" : "+r"(table));
    return table;
}

/* The counters of each pair of blocks. */
KERNEL const Vector *pair_counters(void)
{
    static const Vector counters[WOVEN_MOST] = {{1, 0, 2, 0},   {3, 0, 4, 0},   {5, 0, 6, 0},
                                                {7, 0, 8, 0},   {9, 0, 10, 0},  {11, 0, 12, 0},
                                                {13, 0, 14, 0}, {15, 0, 16, 0}, {17, 0, 18, 0},
                                                {19, 0, 20, 0}, {21, 0, 22, 0}};
    return (const void *)unknown(counters);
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

KERNEL Vector keyed_pair(Vector key, __m128i low, __m128i high, Vector counters)
{
    return vector_xor(_mm256_blend_epi16(_mm256_setr_m128i(low, high), counters, 1), key);
}

/* Adds the WOVEN_GROUP pairs from pair `first`, which is not 0. */
KERNEL Vector weave_group(Vector sum, Vector key, const uint8_t *message, size_t first)
{
    const Vector *counters = pair_counters();
    Vector before = _mm256_set1_epi16((short)(2 * first));
    Vector x[WOVEN_GROUP];

    message += 2 * first * QL_PAYLOAD_SIZE;
#pragma GCC unroll 16
    for (size_t i = 0; i < WOVEN_GROUP; i++)
        x[i] = keyed_pair(key, load_inner(message, 2 * i), load_inner(message, 2 * i + 1),
                          _mm256_add_epi16(before, counters[i]));
    weave_rounds(x, WOVEN_GROUP);
    return weave_sum(sum, x, WOVEN_GROUP);
}

typedef struct {
    bool updates;
    Vector key, state;   /* which Update replaces */
    Vector ending, kept; /* the last two blocks, and which of them no other pair has */
} Loom;

/* The last round of F(state, 0) and F(state, 1), which are in one vector's lanes or in two vectors.
 */
KERNEL void finish_update(Loom *loom, const Vector *x, size_t vectors, Vector last_key)
{
    Vector mask = vector_xor(loom->state, last_key);
    Vector first = _mm256_aesenclast_epi128(x[0], mask);

    loom->state = vectors == 1 ? _mm256_permute2x128_si256(first, first, 0x00) : first;
    loom->key = vectors == 1 ? _mm256_permute2x128_si256(first, first, 0x11)
                             : _mm256_aesenclast_epi128(x[1], mask);
}

/* The shares of the first `pairs` pairs and of the ending. A short line waits for Update, which is
 * sooner done in two vectors, as nothing then crosses a lane. */
KERNEL Vector weave_line(Loom *loom, const uint8_t *message, size_t pairs)
{
    const size_t own = !loom->updates ? 0 : pairs <= WOVEN_SHORT ? 2 : 1;
    const Vector *counters = pair_counters();
    __m128i first = _mm_slli_si128(_mm_loadu_si128((const void *)message), QL_COUNTER_SIZE);
    Vector x[2 + WOVEN_MOST];

    x[0] =
        own == 2 ? loom->state : vector_xor(loom->state, pair_of_numbers(QL_USE_NEXT, QL_USE_DATA));
    x[1] = vector_xor(loom->state, pair_of_numbers(QL_USE_DATA, QL_USE_DATA));
    x[own] = loom->ending;
#pragma GCC unroll 16
    for (size_t i = 0; i < pairs; i++)
        x[own + 1 + i] = keyed_pair(loom->key, i == 0 ? first : load_inner(message, 2 * i),
                                    load_inner(message, 2 * i + 1), counters[i]);
    weave_rounds(x, own + 1 + pairs);
    Vector last_key = vector_load(unknown(ql_round_keys[QL_AES_ROUNDS]));
    if (own > 0)
        finish_update(loom, x, own, last_key);
    return weave_sum(_mm256_and_si256(_mm256_aesenclast_epi128(x[own], last_key), loom->kept),
                     x + own + 1, pairs);
}

/* Each case has its count as a constant, so that its blocks stay in registers. */
KERNEL Vector weave_any_line(Loom *loom, const uint8_t *message, size_t pairs)
{
    switch (pairs) {
    case 1:
        return weave_line(loom, message, 1);
    case 2:
        return weave_line(loom, message, 2);
    case 3:
        return weave_line(loom, message, 3);
    case 4:
        return weave_line(loom, message, 4);
    case 5:
        return weave_line(loom, message, 5);
    case 6:
        return weave_line(loom, message, 6);
    case 7:
        return weave_line(loom, message, 7);
    case 8:
        return weave_line(loom, message, 8);
    case 9:
        return weave_line(loom, message, 9);
    case 10:
        return weave_line(loom, message, 10);
    default:
        return weave_line(loom, message, WOVEN_MOST);
    }
}

KERNEL Vector weave(Loom *loom, const uint8_t *message, size_t length)
{
    static const int64_t keep[2][4] = {{-1, -1, -1, -1}, {0, 0, -1, -1}};
    const size_t blocks = ((uint32_t)length + QL_PAYLOAD_SIZE - 1) / QL_PAYLOAD_SIZE;
    const size_t pad = blocks * QL_PAYLOAD_SIZE - length;
    __m128i last =
        _mm_shuffle_epi8(_mm_loadu_si128((const void *)(message + length - QL_BLOCK_SIZE)),
                         _mm_loadu_si128((const void *)(ql_pad_shuffle + pad)));
    const Vector key = loom->key;
    const size_t pairs = (blocks - 1) / 2;
    size_t done = pairs;

    while (done > WOVEN_MOST)
        done -= WOVEN_GROUP;
    loom->ending = keyed_pair(key, load_inner(message, blocks - 2), last,
                              pair_of_numbers(blocks - 1, blocks + pad));
    loom->kept = _mm256_loadu_si256((const void *)keep[blocks % 2]);
    /* Update goes first, so that the next line need not wait for its key. */
    Vector sum = weave_any_line(loom, message, done);
    for (; done < pairs; done += WOVEN_GROUP)
        sum = weave_group(sum, key, message, done);
    return vector_xor(vector_xor(sum, key), _mm256_permute2x128_si256(sum, sum, 0x01));
}

/* Returns the XMAC under `key`, and then replaces `key` and `state` by Update of `state`. */
KERNEL Vector xmac_woven(Vector *key, Vector *state, const uint8_t *message, size_t length)
{
    Loom loom = {.updates = true, .key = *key, .state = *state};
    Vector tag = weave(&loom, message, length);

    *key = loom.key;
    *state = loom.state;
    return tag;
}

/* Returns the XMAC under the data key of `state`, which it advances. */
KERNEL Vector seal_woven(Vector *state, const uint8_t *message, size_t length)
{
    Loom loom = {.updates = false, .state = *state};
    Vector x[] = {*state, vector_xor(*state, pair_of_numbers(QL_USE_DATA, QL_USE_DATA))};

    weave_rounds(x, 2);
    finish_update(&loom, x, 2, vector_load(unknown(ql_round_keys[QL_AES_ROUNDS])));
    *state = loom.state;
    return weave(&loom, message, length);
}

#endif
