#include "raw-aes.h"

#include "crypto/backend.h"

#include <string.h>

#define PASSES ((size_t)1000000)
/* In assembly, so that no round can be left out. Twelve registers hide a round's latency. */
#define REGISTERS 12
#define TEN_ROUNDS(round)                                                                          \
    __asm__ volatile(".rept 10\n.irp n,1,2,3,4,5,6,7,8,9,10,11,12\n" round "\n.endr\n.endr" ::     \
                         : "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
                           "xmm10", "xmm11", "xmm12")

size_t raw_aes_run(const char *backend)
{
#ifdef QL_HAVE_X86
    if (strcmp(backend, "vaes") == 0) {
        for (size_t i = 0; i < PASSES; i++)
            TEN_ROUNDS("vaesenc %%ymm0, %%ymm\\n, %%ymm\\n");
        __asm__ volatile("vzeroupper");
        return PASSES * REGISTERS * 2;
    }
    if (strcmp(backend, "aesni") == 0) {
        for (size_t i = 0; i < PASSES; i++)
            TEN_ROUNDS("aesenc %%xmm0, %%xmm\\n");
        return PASSES * REGISTERS;
    }
#endif
    (void)backend;
    return 0;
}
