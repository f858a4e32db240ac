/* AES-NI under a key that serves a few blocks. OpenSSL takes far longer to set one up than this
 * takes to use it. */
#include "crypto/aes.h"
#include "crypto/backend.h"

#ifdef QL_HAVE_X86

#include <immintrin.h>

#define TARGET __attribute__((target("aes,sse4.1")))
#define ROUNDS 10

static inline TARGET void expand(const QlBlock *key, __m128i schedule[static ROUNDS + 1])
{
    static const int constants[ROUNDS] = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};
    const __m128i last_word_rotated = _mm_set1_epi32(0x0c0f0e0d);
    __m128i words = schedule[0] = _mm_loadu_si128((const void *)key);

#pragma GCC unroll 10
    for (int round = 0; round < ROUNDS; round++) {
        /* With four equal columns ShiftRows does nothing, so a last round is SubWord and Rcon. */
        __m128i core = _mm_aesenclast_si128(_mm_shuffle_epi8(words, last_word_rotated),
                                            _mm_set1_epi32(constants[round]));
        words = _mm_xor_si128(words, _mm_slli_si128(words, 4));
        words = _mm_xor_si128(words, _mm_slli_si128(words, 8));
        words = schedule[round + 1] = _mm_xor_si128(words, core);
    }
}

TARGET void ql_aes_encrypt_x86(const QlBlock *key, QlBlock *blocks, size_t count)
{
    __m128i schedule[ROUNDS + 1];

    expand(key, schedule);
    for (size_t i = 0; i < count; i++) {
        __m128i x = _mm_xor_si128(_mm_loadu_si128((void *)&blocks[i]), schedule[0]);
#pragma GCC unroll 9
        for (int round = 1; round < ROUNDS; round++)
            x = _mm_aesenc_si128(x, schedule[round]);
        _mm_storeu_si128((void *)&blocks[i], _mm_aesenclast_si128(x, schedule[ROUNDS]));
    }
}

TARGET void ql_aes_decrypt_x86(const QlBlock *key, QlBlock *block)
{
    __m128i schedule[ROUNDS + 1];

    expand(key, schedule);
    __m128i x = _mm_xor_si128(_mm_loadu_si128((void *)block), schedule[ROUNDS]);
    for (int round = ROUNDS - 1; round > 0; round--)
        x = _mm_aesdec_si128(x, _mm_aesimc_si128(schedule[round]));
    _mm_storeu_si128((void *)block, _mm_aesdeclast_si128(x, schedule[0]));
}

#endif
