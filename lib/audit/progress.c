#include "audit/progress.h"

#include <stdatomic.h>

#define STEP ((guint64)1 << 20)

void ql_progress_add(QlProgress *progress, guint64 bytes)
{
    const QlAudit *audit = progress->options;
    if (!audit->progress_func)
        return;
    guint64 before = atomic_fetch_add(&progress->read, bytes);
    if (before / STEP == (before + bytes) / STEP)
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&progress->mutex);
    guint64 done = progress->read;
    audit->progress_func(done, MAX(done, progress->expected), audit->progress_data);
}
