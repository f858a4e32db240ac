/* The part of a hardware back end that is the same for every instruction set. It is compiled once
 * into each, so that keys stay in registers. The including file first defines:
 *
 *   TARGET, KERNEL       the attributes of a function, and of one that is always inlined
 *   Vector               one block, repeated if a register holds several
 *   vector_load(), vector_store(), vector_xor()
 *   permute_xor(x, y)    π(x) ⊕ y
 *   update(state, &key)  F(state, 0), with F(state, 1) in `key`
 *   xmac_long()          XMAC of a message of at least QL_BLOCK_SIZE bytes
 *
 * It may also define xmac_woven() and seal_woven(), for a message of at least WOVEN_LEAST bytes.
 */
#ifndef QL_CRYPTO_KERNEL_H
#define QL_CRYPTO_KERNEL_H

#include "crypto/backend.h"
#include "crypto/residue.h"

#define KERNEL_FUNCTIONS                                                                           \
    .derive = kernel_derive, .advance = kernel_advance, .xmac = kernel_xmac, .seal = kernel_seal

/* A chain, one position ahead: Update's latency is then hidden behind the MAC before it. */
typedef struct {
    Vector state, key, next;
} Lookahead;

KERNEL Vector xmac_short(Vector key, const uint8_t *message, size_t length)
{
    Vector tag = key;

    for (size_t i = 0; i < ql_xmac_blocks(length); i++) {
        QlBlock block;
        ql_xmac_encode(message, length, i, &block);
        tag = permute_xor(vector_xor(vector_load(&block), key), tag);
    }
    return tag;
}

KERNEL Vector xmac_any(Vector key, const uint8_t *message, size_t length)
{
    if (__builtin_expect(length < QL_BLOCK_SIZE, 0))
        return xmac_short(key, message, length);
    return xmac_long(key, message, length);
}

KERNEL Vector lookahead_take(Lookahead *chain)
{
    Vector key = chain->key;

    chain->state = chain->next;
    chain->next = update(chain->state, &chain->key);
    return key;
}

KERNEL Vector lookahead_tag(Lookahead *chain, const uint8_t *entry, size_t length)
{
#ifdef WOVEN_LEAST
    if (__builtin_expect(length >= WOVEN_LEAST && length <= QL_XMAC_MAX, 1))
        return xmac_woven(lookahead_take(chain), entry, length);
#endif
    size_t piece = length < QL_XMAC_MAX ? length : QL_XMAC_MAX;
    Vector tag = xmac_any(lookahead_take(chain), entry, piece);

    for (size_t done = piece; __builtin_expect(done < length, 0); done += piece) {
        piece = length - done < QL_XMAC_MAX ? length - done : QL_XMAC_MAX;
        tag = vector_xor(tag, xmac_any(lookahead_take(chain), entry + done, piece));
    }
    return tag;
}

static TARGET void kernel_derive(const QlBlock *state, QlUse use, QlBlock *out)
{
    static const QlBlock uses[] = {
        {{QL_USE_NEXT}}, {{QL_USE_DATA}}, {{QL_USE_CONTROL}}, {{QL_USE_HEAD}}};
    Vector current = vector_load(state);

    vector_store(out, permute_xor(vector_xor(current, vector_load(&uses[use])), current));
}

static TARGET void kernel_advance(QlBlock *state, uint64_t positions)
{
    Vector current = vector_load(state);

    for (uint64_t i = 0; i < positions; i++)
        current = permute_xor(current, current);
    vector_store(state, current);
}

static TARGET void kernel_xmac(const QlBlock *key, const uint8_t *message, size_t length,
                               QlBlock *tag)
{
    vector_store(tag, xmac_any(vector_load(key), message, length));
}

/* Calls nothing, so whatever the compiler spills lies above the address that it returns. */
static TARGET __attribute__((noinline)) uintptr_t seal_leaving_residue(const QlBlock *state,
                                                                       const uint8_t *entry,
                                                                       size_t length, QlBlock *next,
                                                                       QlBlock *tag)
{
    Vector key;
    Vector current = update(vector_load(state), &key);
    size_t piece = length < QL_XMAC_MAX ? length : QL_XMAC_MAX;
    Vector sum = xmac_any(key, entry, piece);

    for (size_t done = piece; __builtin_expect(done < length, 0); done += piece) {
        piece = length - done < QL_XMAC_MAX ? length - done : QL_XMAC_MAX;
        current = update(current, &key);
        sum = vector_xor(sum, xmac_any(key, entry + done, piece));
    }
    vector_store(tag, sum);
    vector_store(next, current);
    return ql_stack_floor();
}

#ifdef WOVEN_LEAST
/* The same, for a common line. Apart, its frame is small and so is soon cleared. */
static TARGET __attribute__((noinline)) uintptr_t
seal_line_leaving_residue(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                          QlBlock *tag)
{
    Vector current = vector_load(state);

    vector_store(tag, seal_woven(&current, entry, length));
    vector_store(next, current);
    return ql_stack_floor();
}
#endif

static void kernel_seal(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                        QlBlock *tag)
{
#ifdef WOVEN_LEAST
    uintptr_t floor = length >= WOVEN_LEAST && length <= QL_XMAC_MAX
                          ? seal_line_leaving_residue(state, entry, length, next, tag)
                          : seal_leaving_residue(state, entry, length, next, tag);
#else
    uintptr_t floor = seal_leaving_residue(state, entry, length, next, tag);
#endif

    /* Registers first: a signal in between would otherwise save them to the cleared stack. */
    ql_registers_clear();
    ql_stack_clear(floor - QL_HIDDEN_CALL_DEPTH);
}

static TARGET void kernel_tag_entries(QlBlock *state, QlEntries entries, QlBlock *tags,
                                      QlBlock *aggregate)
{
    Vector sum = vector_load(aggregate);
    Lookahead chain;

    chain.state = vector_load(state);
    chain.next = update(chain.state, &chain.key);
    for (size_t i = 0; i < entries.count; i++) {
        Vector tag = lookahead_tag(&chain, entries.spans[i].data, entries.spans[i].length);
        vector_store(&tags[i], tag);
        sum = vector_xor(sum, tag);
    }
    vector_store(state, chain.state);
    vector_store(aggregate, sum);
}

#endif
