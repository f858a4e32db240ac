#ifndef QL_FORMAT_CLOCK_H
#define QL_FORMAT_CLOCK_H

#include "format/bounds.h"
#include "quicklog.h"

#include <time.h>

/* The wall clock, held within what the format can store. */
static inline gint64 ql_clock_now(void)
{
    gint64 now = time(NULL);
    return CLAMP(now, 0, QL_TIME_MAX);
}

static inline gint64 ql_clock_distance(gint64 a, gint64 b)
{
    return a > b ? a - b : b - a;
}

#endif
