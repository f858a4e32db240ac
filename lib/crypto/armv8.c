/* The ARMv8 AES instructions. */
#include "crypto/backend.h"

#ifdef QL_HAVE_ARMV8

#include "crypto/tables.h"

#include <arm_neon.h>
#include <sys/auxv.h>

#ifdef __clang__
#define TARGET __attribute__((target("aes")))
#else
#define TARGET __attribute__((target("+crypto")))
#endif
#define KERNEL static inline TARGET __attribute__((always_inline))

typedef uint8x16_t Vector;

KERNEL Vector vector_load(const void *bytes)
{
    return vld1q_u8((const uint8_t *)bytes);
}

KERNEL void vector_store(void *bytes, Vector vector)
{
    vst1q_u8((uint8_t *)bytes, vector);
}

KERNEL Vector vector_xor(Vector a, Vector b)
{
    return veorq_u8(a, b);
}

/* π(x ⊕ mask) ⊕ y. A round starts with an XOR and the first round key is zero, so `mask` is free.
 */
KERNEL Vector permute_masked(Vector x, Vector mask, Vector y)
{
    x = vaeseq_u8(x, mask);
#pragma GCC unroll 9
    for (int round = 1; round < QL_AES_ROUNDS; round++)
        x = vaeseq_u8(vaesmcq_u8(x), vector_load(ql_round_keys[round]));
    return vector_xor(x, vector_xor(y, vector_load(ql_round_keys[QL_AES_ROUNDS])));
}

KERNEL Vector permute_xor(Vector x, Vector y)
{
    return permute_masked(x, vdupq_n_u8(0), y);
}

KERNEL Vector update(Vector state, Vector *key)
{
    *key = permute_masked(state, vsetq_lane_u8(QL_USE_DATA, vdupq_n_u8(0), 0), state);
    return permute_xor(state, state);
}

/* Adds a block to the tag. The first two bytes of `text` give way to the counter. */
KERNEL Vector absorb(Vector tag, Vector key, Vector text, size_t counter)
{
    uint16x8_t block = vsetq_lane_u16((uint16_t)counter, vreinterpretq_u16_u8(text), 0);

    return permute_masked(vreinterpretq_u8_u16(block), key, tag);
}

KERNEL Vector xmac_long(Vector key, const uint8_t *message, size_t length)
{
    const size_t blocks = ql_xmac_blocks(length);
    const size_t pad = blocks * QL_PAYLOAD_SIZE - length;
    Vector first = vector_load(message);
    Vector tag = absorb(key, key, vextq_u8(first, first, QL_PAYLOAD_SIZE), 1);

    for (size_t i = 1; i < blocks - 1; i++)
        tag = absorb(tag, key, vector_load(message + i * QL_PAYLOAD_SIZE - QL_COUNTER_SIZE), i + 1);
    Vector last = vqtbl1q_u8(vector_load(message + length - QL_BLOCK_SIZE),
                             vector_load(ql_pad_shuffle + pad));
    return absorb(tag, key, last, blocks + pad);
}

#include "crypto/kernel.h"

static bool is_supported(void)
{
    return (getauxval(AT_HWCAP) & HWCAP_AES) != 0;
}

const QlBackend ql_backend_armv8 = {.name = "armv8",
                                    .is_supported = is_supported,
                                    KERNEL_FUNCTIONS,
                                    .tag_entries = kernel_tag_entries};

#endif
