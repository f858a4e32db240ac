/* Runs the checks on the one back end that emulated.sh builds in. */
#include "checks.h"

#define EXIT_FAULTY_EMULATOR 77

#ifndef BACKEND
#define BACKEND ql_backend_evp
#endif

#ifdef EMULATE_vaes

#include <immintrin.h>
#include <string.h>

/* QEMU 7.2 computes the upper lane of a round from the lower lane of its input. */
static __attribute__((target("aes,avx2,vaes"))) bool emulator_is_sound(void)
{
    __m128i in[4];
    __m128i narrow[4];
    __m256i wide[2];

    fill_noise(in, sizeof in);
    for (int lane = 0; lane < 2; lane++) {
        narrow[lane] = _mm_aesenc_si128(in[lane], in[2 + lane]);
        narrow[2 + lane] = _mm_aesenclast_si128(in[lane], in[2 + lane]);
    }
    wide[0] =
        _mm256_aesenc_epi128(_mm256_setr_m128i(in[0], in[1]), _mm256_setr_m128i(in[2], in[3]));
    wide[1] =
        _mm256_aesenclast_epi128(_mm256_setr_m128i(in[0], in[1]), _mm256_setr_m128i(in[2], in[3]));
    return memcmp((const uint8_t *)wide, (const uint8_t *)narrow, sizeof wide) == 0;
}

#else

static bool emulator_is_sound(void)
{
    return true;
}

#endif

int main(void)
{
    const QlBackend *backend = &BACKEND;

    REQUIRE(backend->is_supported(), "the emulator does not offer %s", backend->name);
    if (!emulator_is_sound())
        return EXIT_FAULTY_EMULATOR;
    for (const Check *check = checks; check->name; check++) {
        check->run(backend);
        printf("ok /%s/%s\n", backend->name, check->name);
    }
    return EXIT_SUCCESS;
}
