/* XMAC, Update and the QuickLog2 aggregate (Hoang, Wu, Yuan, sections 3.2, 4.2 and 5.2). */
#ifndef QL_CRYPTO_XMAC_H
#define QL_CRYPTO_XMAC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QL_BLOCK_SIZE 16
#define QL_XMAC_MAX 917308

typedef struct {
    uint8_t bytes[QL_BLOCK_SIZE];
} QlBlock;

/* The x of F(S,x). */
typedef enum { QL_USE_NEXT = 0, QL_USE_DATA = 1, QL_USE_CONTROL = 2, QL_USE_HEAD = 3 } QlUse;

typedef struct {
    const uint8_t *data;
    size_t length;
} QlSpan;

typedef struct {
    const QlSpan *spans;
    size_t count;
    QlSpan buffer; /* Any of it may be read, which makes the entries in it faster. May be empty. */
} QlEntries;

/* Chooses the back end, once. Call it before anything below. Returns its name, or NULL if
 * QUICKLOG_BACKEND names one that cannot run here, in which case the best that can is used. */
const char *ql_xmac_select(void);

/* Only ql_entry_seal() cleans up after itself. Follow the others with ql_secret_scrub(). */

/* out = F(state, use). `out` may be `state`. */
void ql_state_derive(const QlBlock *state, QlUse use, QlBlock *out);
void ql_state_advance(QlBlock *state, uint64_t positions);

/* How many positions an entry takes: one for each QL_XMAC_MAX bytes or part of them. */
static inline uint64_t ql_entry_positions(uint64_t length)
{
    return length <= QL_XMAC_MAX ? 1 : (length + QL_XMAC_MAX - 1) / QL_XMAC_MAX;
}

/* Tags one entry of any length, and gives the state after it. The tag is the XOR of its pieces'
 * tags. Leaves no key in a register or on the stack. `next` may be `state`. */
void ql_entry_seal(const QlBlock *state, const uint8_t *entry, size_t length, QlBlock *next,
                   QlBlock *tag);

/* The verifier's bulk path: tags consecutive entries, advances `state` past them, and XORs each tag
 * into `aggregate`. */
void ql_entries_tag(QlBlock *state, QlEntries entries, QlBlock *tags, QlBlock *aggregate);

static inline void ql_block_xor(QlBlock *into, const QlBlock *other)
{
    for (size_t i = 0; i < QL_BLOCK_SIZE; i++)
        into->bytes[i] ^= other->bytes[i];
}

#endif
