/* Changes to an input that is not empty. */
#ifndef QL_FUZZ_MUTATE_H
#define QL_FUZZ_MUTATE_H

#include <glib.h>
#include <stdbool.h>

/* Flips, replaces, removes or repeats some bytes. */
void mutate_bytes(GString *bytes, GRand *random);
/* Gives one numeric field of a control entry a value near its own or near a limit, which changes
 * to single bytes seldom do. False if there is no such field. */
bool mutate_number(GString *bytes, GRand *random);

#endif
