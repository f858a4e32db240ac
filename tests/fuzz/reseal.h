/* An intruder with the live keys can make any control entry authentic, but a fuzzer cannot. */
#ifndef QL_FUZZ_RESEAL_H
#define QL_FUZZ_RESEAL_H

#include "bundle.h"

/* Makes an export's control entries authentic as they stand, and says whether any was not. */
bool reseal_export(const GPtrArray *bundle, const QlKey *key);

#endif
