#include "verify/progress.h"

#define STEP ((guint64)1 << 20)

void ql_progress_add(QlCase *audit_case, guint64 bytes)
{
    const QlAudit *audit = audit_case->audit;
    if (!audit->progress_func)
        return;
    guint64 before = atomic_fetch_add(&audit_case->bytes_read, bytes);
    if (before / STEP == (before + bytes) / STEP)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&audit_case->mutex);
    guint64 done = audit_case->bytes_read;
    audit->progress_func(done, MAX(done, audit_case->bytes_expected), audit->progress_data);
}
