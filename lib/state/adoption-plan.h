/* The rotated files that a log's first chain has announced. The plan lies beside the chain's tags
 * until the ledger has their digests, so that a kill or a rotation meanwhile loses none. */
#ifndef QL_STATE_ADOPTION_PLAN_H
#define QL_STATE_ADOPTION_PLAN_H

#include "state/dir.h"

typedef struct {
    guint64 inode, size;
    gint64 mtime; /* in nanoseconds */
} QlPlannedFile;

/* Those that fail leave errno set. */

/* `files` are QlListed, oldest first. */
bool ql_plan_write(const QlDir *dir, const QlId *chain, const GPtrArray *files);
/* Returns QlPlannedFile, or NULL with ENOENT if the chain has no plan. */
GArray *ql_plan_read(const QlDir *dir, const QlId *chain);
bool ql_plan_sync(const QlDir *dir, const QlId *chain);
void ql_plan_remove(const QlDir *dir, const QlId *chain);

/* Gives, for each planned file, the one of `files` that it has become, or NULL. */
GPtrArray *ql_plan_match(const GArray *plan, const GPtrArray *files);

/* Shows a snapshot that the work goes on. */
void ql_plan_touch(const QlDir *dir, const QlId *chain);
/* Whether the chain has a plan, and its slot a writer. */
bool ql_plan_is_active(const QlDir *dir, const QlId *chain, const char *slot);
/* Waits until these chains, of QlId, have no plans. Gives up if their work stands still. */
bool ql_plan_await(const QlDir *dir, const GArray *chains);

#endif
