/* Looks for secrets in what a function leaves on the stack and in the registers. */
#ifndef QL_TESTS_RESIDUE_H
#define QL_TESTS_RESIDUE_H

#include "crypto/xmac.h"

/* Runs `action` on a fresh stack, and counts the places there, and in the registers just after it
 * returns, that hold either half of one of the secrets. */
size_t residue_count(void (*action)(void), const QlBlock *secrets, size_t count);

/* These two leave copies of `residue_litter` behind. */
extern const QlBlock residue_litter;
void residue_litter_stack(void);
void residue_litter_registers(void);
/* Aborts unless residue_count() finds what each of them leaves. */
void residue_check_search(void);

#endif
