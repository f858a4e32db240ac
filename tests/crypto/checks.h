/* What every back end must pass. These need only the C library, so that they can be cross-compiled
 * and emulated. A check that fails says why and aborts. */
#ifndef QL_TESTS_CHECKS_H
#define QL_TESTS_CHECKS_H

#include "crypto/backend.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            (void)fprintf(stderr, __VA_ARGS__);                                                    \
            (void)fprintf(stderr, " (%s:%d)\n", __FILE__, __LINE__);                               \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

typedef struct {
    const char *name;
    void (*run)(const QlBackend *backend);
} Check;

/* Ends with a NULL name. */
extern const Check checks[];

void check_no_residue(const QlBackend *backend);

/* Repeatable bytes with no pattern. */
void fill_noise(void *out, size_t size);

#ifdef QL_HAVE_X86
/* The VAES source, with each 256-bit round done as two AES-NI rounds. */
extern const QlBackend split_vaes_backend;
#endif

#endif
