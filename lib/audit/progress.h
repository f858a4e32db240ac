/* Tells the audit's caller how far the reading has come. */
#ifndef QL_AUDIT_PROGRESS_H
#define QL_AUDIT_PROGRESS_H

#include "audit/options.h"

typedef struct {
    const QlAudit *options;
    guint64 expected;
    _Atomic guint64 read;
    GMutex mutex;
} QlProgress;

/* Any thread may call it. */
void ql_progress_add(QlProgress *progress, guint64 bytes);

#endif
