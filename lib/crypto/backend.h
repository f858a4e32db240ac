/* What each instruction set provides. The functions keep the contracts of xmac.h. */
#ifndef QL_CRYPTO_BACKEND_H
#define QL_CRYPTO_BACKEND_H

#include "crypto/xmac.h"

#define QL_COUNTER_SIZE 2
#define QL_PAYLOAD_SIZE (QL_BLOCK_SIZE - QL_COUNTER_SIZE)

typedef struct {
    const char *name;
    /* Nothing below may be called unless this has returned true. */
    bool (*is_supported)(void);
    void (*derive)(const QlBlock *state, QlUse use, QlBlock *out);
    void (*advance)(QlBlock *state, uint64_t positions);
    /* For published vectors. `length` is at most QL_XMAC_MAX. Reads nothing outside the message. */
    void (*xmac)(const QlBlock *key, const uint8_t *message, size_t length, QlBlock *tag);
    void (*seal)(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                 QlBlock *tag);
    void (*tag_entries)(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate);
} QlBackend;

#if defined(__x86_64__) && defined(__LP64__)
#define QL_HAVE_X86 1
extern const QlBackend ql_backend_vaes;
extern const QlBackend ql_backend_aesni;
#endif

/* Before version 16, clang hides the AES intrinsics from a function's own target attribute. */
#if defined(__AARCH64EL__) && defined(__linux__) &&                                                \
    (!defined(__clang__) || __clang_major__ >= 16 || defined(__ARM_FEATURE_AES))
#define QL_HAVE_ARMV8 1
extern const QlBackend ql_backend_armv8;
#endif

extern const QlBackend ql_backend_evp;

/* Those built for this architecture, fastest first, and then NULL. */
extern const QlBackend *const ql_backends[];

/* Whether the processor has the back end's instructions, and they give a known answer. */
bool ql_backend_is_usable(const QlBackend *backend);

/* The m of Figure 4. */
static inline __attribute__((always_inline)) size_t ql_xmac_blocks(size_t length)
{
    return length == 0 ? 1 : (length + QL_PAYLOAD_SIZE - 1) / QL_PAYLOAD_SIZE;
}

/* Block `index`, from 0, of a message. The fixed trip count keeps the compiler from calling
 * memcpy(), before which a lazy dynamic linker would save registers, and keys, deep in the stack.
 */
static inline __attribute__((always_inline)) void
ql_xmac_encode(const uint8_t *message, size_t length, size_t index, QlBlock *block)
{
    size_t start = index * QL_PAYLOAD_SIZE;
    size_t left = length - start;
    size_t counter = index + 1 + (left < QL_PAYLOAD_SIZE ? QL_PAYLOAD_SIZE - left : 0);

    block->bytes[0] = (uint8_t)counter;
    block->bytes[1] = (uint8_t)(counter >> 8);
    for (size_t i = 0; i < QL_PAYLOAD_SIZE; i++)
        block->bytes[QL_COUNTER_SIZE + i] = i < left ? message[start + i] : 0;
}

#endif
