/* For failures after which no caller could go on safely. */
#ifndef QL_CRYPTO_FATAL_H
#define QL_CRYPTO_FATAL_H

#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void ql_crypto_abort(const char *cause)
{
    (void)fprintf(stderr, "quicklog: %s\n", cause);
    abort();
}

#endif
