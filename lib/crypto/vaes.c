/* VAES with AVX2, two blocks to a register. Wider registers are no faster on lines this short. */
#include "crypto/backend.h"

#ifdef QL_HAVE_X86

#include "crypto/tables.h"

#include <cpuid.h>
#include <immintrin.h>

#define TARGET __attribute__((target("aes,avx2,vaes")))
#define KERNEL static inline TARGET __attribute__((always_inline))

typedef __m256i Vector;

KERNEL Vector vector_load(const void *bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
}

KERNEL void vector_store(void *bytes, Vector vector)
{
    _mm_storeu_si128(bytes, _mm256_castsi256_si128(vector));
}

KERNEL Vector vector_xor(Vector a, Vector b)
{
    return _mm256_xor_si256(a, b);
}

/* The first round key is zero. The last round ends with an XOR, which takes `y` along for free. */
KERNEL Vector permute_xor(Vector x, Vector y)
{
#pragma GCC unroll 9
    for (int round = 1; round < QL_AES_ROUNDS; round++)
        x = _mm256_aesenc_epi128(x, vector_load(ql_round_keys[round]));
    return _mm256_aesenclast_epi128(x, vector_xor(y, vector_load(ql_round_keys[QL_AES_ROUNDS])));
}

KERNEL Vector pair_of_numbers(size_t low, size_t high)
{
    return _mm256_setr_m128i(_mm_cvtsi32_si128((int)low), _mm_cvtsi32_si128((int)high));
}

KERNEL Vector update(Vector state, Vector *key)
{
    Vector both = permute_xor(vector_xor(state, pair_of_numbers(QL_USE_NEXT, QL_USE_DATA)), state);

    *key = _mm256_permute2x128_si256(both, both, 0x11);
    return _mm256_permute2x128_si256(both, both, 0x00);
}

/* Adds two blocks to the sum. The first two bytes of each lane of `text` give way to its counter.
 */
KERNEL Vector absorb(Vector sum, Vector key, Vector text, Vector counters)
{
    return permute_xor(vector_xor(_mm256_blend_epi16(text, counters, 1), key), sum);
}

/* For any block but the first and the last. */
KERNEL __m128i load_inner(const uint8_t *message, size_t index)
{
    return _mm_loadu_si128((const void *)(message + index * QL_PAYLOAD_SIZE - QL_COUNTER_SIZE));
}

/* The shares, in two lanes, of the blocks between the first and the last. Of an odd number, block 1
 * fills both lanes of the first pair and one is masked out, which spares an unpredictable branch.
 */
KERNEL Vector absorb_inner(Vector key, const uint8_t *message, size_t blocks)
{
    static const int64_t keep[2][4] = {{-1, -1, -1, -1}, {0, 0, -1, -1}};
    static const int64_t start[2][4] = {{2, 0, 3, 0}, {1, 0, 2, 0}};
    const size_t odd = blocks % 2;
    Vector counters = _mm256_loadu_si256((const void *)start[odd]);
    Vector text = _mm256_setr_m128i(load_inner(message, 1), load_inner(message, 2 - odd));
    Vector sum = _mm256_and_si256(absorb(_mm256_setzero_si256(), key, text, counters),
                                  _mm256_loadu_si256((const void *)keep[odd]));

    for (size_t i = 3 - odd; i < blocks - 1; i += 2) {
        counters = _mm256_add_epi16(counters, pair_of_numbers(2, 2));
        text = _mm256_setr_m128i(load_inner(message, i), load_inner(message, i + 1));
        sum = absorb(sum, key, text, counters);
    }
    return sum;
}

KERNEL Vector xmac_long(Vector key, const uint8_t *message, size_t length)
{
    const size_t blocks = ql_xmac_blocks(length);
    const size_t pad = blocks * QL_PAYLOAD_SIZE - length;
    __m128i first = _mm_slli_si128(_mm_loadu_si128((const void *)message), QL_COUNTER_SIZE);
    __m128i last =
        _mm_shuffle_epi8(_mm_loadu_si128((const void *)(message + length - QL_BLOCK_SIZE)),
                         _mm_loadu_si128((const void *)(ql_pad_shuffle + pad)));
    Vector sum = blocks > 2 ? absorb_inner(key, message, blocks) : _mm256_setzero_si256();

    sum = absorb(sum, key, _mm256_setr_m128i(first, last), pair_of_numbers(1, blocks + pad));
    return vector_xor(vector_xor(sum, key), _mm256_permute2x128_si256(sum, sum, 0x01));
}

#include "crypto/vaes-woven.h"

#include "crypto/kernel.h"

#include "crypto/vaes-lines.h"

static bool is_supported(void)
{
    unsigned int eax = 0;
    unsigned int ebx = 0;
    unsigned int ecx = 0;
    unsigned int edx = 0;

    /* Not every compiler's __builtin_cpu_supports() knows VAES. */
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("avx2") &&
           __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ecx & bit_VAES);
}

const QlBackend ql_backend_vaes = {
    .name = "vaes", .is_supported = is_supported, KERNEL_FUNCTIONS, .tag_entries = tag_lines};

#endif
