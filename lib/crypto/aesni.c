/* AES-NI, one block to a register. */
#include "crypto/backend.h"

#ifdef QL_HAVE_X86

#include "crypto/tables.h"

#include <immintrin.h>

#define TARGET __attribute__((target("aes,sse4.1")))
#define KERNEL static inline TARGET __attribute__((always_inline))

typedef __m128i Vector;

KERNEL Vector vector_load(const void *bytes)
{
    return _mm_loadu_si128(bytes);
}

KERNEL void vector_store(void *bytes, Vector vector)
{
    _mm_storeu_si128(bytes, vector);
}

KERNEL Vector vector_xor(Vector a, Vector b)
{
    return _mm_xor_si128(a, b);
}

/* The first round key is zero. The last round ends with an XOR, which takes `y` along for free. */
KERNEL Vector permute_xor(Vector x, Vector y)
{
#pragma GCC unroll 9
    for (int round = 1; round < QL_AES_ROUNDS; round++)
        x = _mm_aesenc_si128(x, vector_load(ql_round_keys[round]));
    return _mm_aesenclast_si128(x, vector_xor(y, vector_load(ql_round_keys[QL_AES_ROUNDS])));
}

KERNEL Vector update(Vector state, Vector *key)
{
    *key = permute_xor(vector_xor(state, _mm_cvtsi32_si128(QL_USE_DATA)), state);
    return permute_xor(state, state);
}

/* Adds a block to the tag. The first two bytes of `text` give way to the counter. */
KERNEL Vector absorb(Vector tag, Vector key, Vector text, Vector counter)
{
    return permute_xor(vector_xor(_mm_blend_epi16(text, counter, 1), key), tag);
}

/* The blocks are independent, so the processor overlaps them without unrolling, and the loop's exit
 * is resolved while rounds are still queued. */
KERNEL Vector xmac_long(Vector key, const uint8_t *message, size_t length)
{
    const size_t blocks = ql_xmac_blocks(length);
    const size_t pad = blocks * QL_PAYLOAD_SIZE - length;
    const Vector one = _mm_cvtsi32_si128(1);
    Vector counter = one;
    Vector tag = absorb(key, key, _mm_slli_si128(vector_load(message), QL_COUNTER_SIZE), counter);

    for (size_t i = 1; i < blocks - 1; i++) {
        counter = _mm_add_epi16(counter, one);
        tag =
            absorb(tag, key, vector_load(message + i * QL_PAYLOAD_SIZE - QL_COUNTER_SIZE), counter);
    }
    Vector last = _mm_shuffle_epi8(vector_load(message + length - QL_BLOCK_SIZE),
                                   vector_load(ql_pad_shuffle + pad));
    return absorb(tag, key, last, _mm_cvtsi32_si128((int)(blocks + pad)));
}

#include "crypto/kernel.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("sse4.1");
}

const QlBackend ql_backend_aesni = {.name = "aesni",
                                    .is_supported = is_supported,
                                    KERNEL_FUNCTIONS,
                                    .tag_entries = kernel_tag_entries};

#endif
