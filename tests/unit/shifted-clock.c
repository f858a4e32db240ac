/* For programs that are linked with --wrap=time. */
#include "prover.h"

#include <time.h>

_Atomic gint64 clock_behind;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
time_t __real_time(time_t *out);
time_t __wrap_time(time_t *out);

time_t __wrap_time(time_t *out G_GNUC_UNUSED)
{
    return __real_time(NULL) - clock_behind;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
