/* Checks the logic of the VAES back end on processors that lack the instructions. */
#include "checks.h"

#ifdef QL_HAVE_X86

#include <immintrin.h>

#define SPLIT(name, round)                                                                         \
    static inline __attribute__((always_inline, target("aes,avx2"))) __m256i name(__m256i x,       \
                                                                                  __m256i key)     \
    {                                                                                              \
        return _mm256_setr_m128i(                                                                  \
            round(_mm256_castsi256_si128(x), _mm256_castsi256_si128(key)),                         \
            round(_mm256_extracti128_si256(x, 1), _mm256_extracti128_si256(key, 1)));              \
    }

SPLIT(split_round, _mm_aesenc_si128)
SPLIT(split_last_round, _mm_aesenclast_si128)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _mm256_aesenc_epi128 split_round
#define _mm256_aesenclast_epi128 split_last_round
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define ql_backend_vaes unused_vaes_backend

#include "crypto/vaes.c" /* NOLINT(bugprone-suspicious-include) */

static bool is_split_supported(void)
{
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("avx2");
}

const QlBackend split_vaes_backend = {.name = "split-vaes",
                                      .is_supported = is_split_supported,
                                      KERNEL_FUNCTIONS,
                                      .tag_entries = tag_lines};

#endif
