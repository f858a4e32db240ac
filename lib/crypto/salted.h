/* The salted hashes by which a signature covers many entries, and yet can hide any of them. */
#ifndef QL_CRYPTO_SALTED_H
#define QL_CRYPTO_SALTED_H

#include "crypto/hash.h"

/* Gives the next entry's line key, and advances `state`, which starts as the interval's salt. */
void ql_salted_next_key(QlBlock *state, QlBlock *line_key);
void ql_salted_tag(const QlBlock *line_key, QlSpan entry, QlBlock *tag);
/* Adds the tag of the chain's entry with that number, from 1, to a commitment. */
void ql_salted_commit(QlBlock *commit, const uint8_t chain[static QL_BLOCK_SIZE], uint32_t number,
                      const uint8_t tag[static QL_BLOCK_SIZE]);
/* Of a control entry's text. */
void ql_salted_digest(const QlBlock *salt, QlSpan text, QlHash *digest);

#endif
