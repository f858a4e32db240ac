/* Clearing what key handling leaves in registers and in dead stack frames. C cannot name either. */
#ifndef QL_CRYPTO_RESIDUE_H
#define QL_CRYPTO_RESIDUE_H

#include <stdint.h>

#define QL_RESIDUE_INLINE static inline __attribute__((always_inline))

/* A sanitizer adds calls to a function that has none, and their frames lie below its own. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define QL_HIDDEN_CALL_DEPTH 8192
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define QL_HIDDEN_CALL_DEPTH 8192
#endif
#endif
#ifndef QL_HIDDEN_CALL_DEPTH
#define QL_HIDDEN_CALL_DEPTH 0
#endif

#if defined(__x86_64__) && defined(__LP64__)
#define QL_HAVE_RESIDUE 1

#define QL_RED_ZONE 128
#define QL_XMM_LOW                                                                                 \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",       \
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

/* At file scope, since clang would load a local one into the register before it has a value. */
register uintptr_t ql_stack_pointer __asm__("rsp");

/* The lowest address that the calling function's own frame can reach. */
QL_RESIDUE_INLINE uintptr_t ql_stack_floor(void)
{
    uintptr_t pointer;

    /* Naming the register as an input orders this after the frame has been set up. */
    __asm__ volatile("mov %%rsp, %0" : "=r"(pointer), "+r"(ql_stack_pointer) : : "memory");
    return pointer - QL_RED_ZONE;
}

/* The caller must have no vector value live: registers 16 to 31 cannot be declared as clobbered in
 * a function that is compiled without AVX-512. */
QL_RESIDUE_INLINE void ql_registers_clear(void)
{
    /* Writing a register's low 128 bits with VEX or EVEX zeroes the rest, at no cost in clock. */
    if (__builtin_cpu_supports("avx512vl"))
        __asm__ volatile(".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                         "vpxord %%xmm\\n, %%xmm\\n, %%xmm\\n\n"
                         ".endr" ::
                             : "memory");
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                         "vpxor %%xmm\\n, %%xmm\\n, %%xmm\\n\n"
                         ".endr" ::
                             : QL_XMM_LOW, "memory");
    else
        __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                         "pxor %%xmm\\n, %%xmm\\n\n"
                         ".endr" ::
                             : QL_XMM_LOW, "memory");
    __asm__ volatile(".irp r,eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d\n"
                     "xor %%\\r, %%\\r\n"
                     ".endr" ::
                         : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
}

/* Zeroes from the stack pointer down to `floor`, red zone included, so the caller must keep nothing
 * there. The stack pointer leads the stores, so that a guard page is met and not jumped. */
QL_RESIDUE_INLINE void ql_stack_clear(uintptr_t floor)
{
    __asm__ volatile("mov %%rsp, %%rax\n"
                     "pxor %%xmm0, %%xmm0\n"
                     "1: sub $64, %%rsp\n"
                     ".irp n,0,16,32,48\n"
                     "movups %%xmm0, \\n(%%rsp)\n"
                     ".endr\n"
                     "cmp %0, %%rsp\n"
                     "ja 1b\n"
                     "mov %%rax, %%rsp"
                     :
                     : "r"(floor)
                     : "rax", "xmm0", "cc", "memory");
}

#elif defined(__aarch64__)
#define QL_HAVE_RESIDUE 1

QL_RESIDUE_INLINE uintptr_t ql_stack_floor(void)
{
    uintptr_t pointer;

    /* Asking for the frame's address orders this after the frame has been set up. */
    __asm__ volatile("mov %0, sp" : "=r"(pointer) : "r"(__builtin_frame_address(0)) : "memory");
    return pointer;
}

/* The low halves of v8 to v15 belong to the caller, and every callee has restored them. */
QL_RESIDUE_INLINE void ql_registers_clear(void)
{
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "movi v\\n\\().16b, #0\n"
                     ".endr\n"
                     ".irp n,8,9,10,11,12,13,14,15\n"
                     "fmov d\\n, d\\n\n"
                     ".endr" ::
                         : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18",
                           "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
                           "v29", "v30", "v31", "memory");
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
                     "mov x\\n, #0\n"
                     ".endr" ::
                         : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                           "x12", "x13", "x14", "x15", "x16", "x17");
}

QL_RESIDUE_INLINE void ql_stack_clear(uintptr_t floor)
{
    __asm__ volatile("mov x9, sp\n"
                     "1: stp xzr, xzr, [sp, #-16]!\n"
                     "cmp sp, %0\n"
                     "b.hi 1b\n"
                     "mov sp, x9"
                     :
                     : "r"(floor)
                     : "x9", "cc", "memory");
}

#endif

#endif
