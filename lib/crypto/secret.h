/* All handling of secret memory. */
#ifndef QL_CRYPTO_SECRET_H
#define QL_CRYPTO_SECRET_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, locked where the limit allows, and left out of core dumps. Aborts when out of memory. */
void *ql_secret_new(size_t size);
/* Wipes, then frees. Takes NULL. */
void ql_secret_free(void *secret);

/* Keeps a whole mapping out of core dumps and child processes, and locks its first `locked` bytes
 * where the limit allows. */
void ql_secret_protect(void *mapping, size_t size, size_t locked);

void ql_secret_wipe(void *secret, size_t size);
/* Clears the vector registers, and the stack below the caller, of what key handling left there. */
void ql_secret_scrub(void);
/* In constant time. */
bool ql_secret_equal(const void *a, const void *b, size_t size);
void ql_secret_random(void *out, size_t size);

#endif
