#ifndef QL_CRYPTO_MOVE_H
#define QL_CRYPTO_MOVE_H

#include "crypto/secret.h"
#include "crypto/xmac.h"

/* Overwrites a key in one store, which a kill cannot tear, and leaves no copy in a register. */
static inline void ql_key_store(QlBlock *to, const QlBlock *from)
{
#if defined(__SSE2__)
    __asm__ volatile("movups %1, %%xmm0\n\tmovups %%xmm0, %0\n\txorps %%xmm0, %%xmm0"
                     : "=m"(*to)
                     : "m"(*from)
                     : "xmm0", "memory");
#elif defined(__aarch64__)
    __asm__ volatile("ldr q0, %1\n\tstr q0, %0\n\tmovi v0.16b, #0"
                     : "=Q"(*to)
                     : "Q"(*from)
                     : "v0", "memory");
#else
    *to = *from;
    ql_secret_scrub();
#endif
}

#endif
