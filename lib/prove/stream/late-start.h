/* What a sender lacks from before the files start. All of it is one loss. */
#ifndef QL_PROVE_STREAM_LATE_START_H
#define QL_PROVE_STREAM_LATE_START_H

#include "format/text.h"

typedef struct {
    guint64 due;      /* in its host's totals */
    guint64 messages; /* that are known to be missing */
    QlId checksum;
} QlLateStart;

#endif
