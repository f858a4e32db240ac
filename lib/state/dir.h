/* The state directory. It belongs to one user, and root does nothing there that the user could not.
 */
#ifndef QL_STATE_DIR_H
#define QL_STATE_DIR_H

#include "io/evidence.h"

#define QL_FILE_LEDGER_KEY "ledger.key"
#define QL_FILE_STREAM_KEY "stream.key"
#define QL_DIR_STREAMS "streams"
#define QL_DIR_SENDERS "senders"
#define QL_STREAM_SLOT_SUFFIX ".slot"
#define QL_FILE_LOCK "lock"
#define QL_FILE_WRITERS "writers"

typedef struct {
    char *path; /* canonical */
    QlFd fd;
    uid_t uid;
    gid_t gid;
    QlId boot; /* changes when the host restarts */
} QlDir;

/* Opens a directory that `quicklog init` has filled. */
QlDir *ql_dir_open(const char *path, GError **error);
/* Opens any directory. */
QlDir *ql_dir_open_bare(const char *path, GError **error);
void ql_dir_free(QlDir *dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlDir, ql_dir_free)

/* These follow no link, and leave errno set when they fail. `folder` is "." for the top. */

/* Opens a regular file of the directory's owner. With O_CREAT, a new one is given to that owner. */
int ql_dir_file(const QlDir *dir, const char *folder, const char *name, int flags);
bool ql_dir_remove(const QlDir *dir, const char *folder, const char *name);
/* Makes a folder for the directory's owner, unless it is there. */
bool ql_dir_make(const QlDir *dir, const char *folder);
/* With a NULL name, syncs the folder itself. */
bool ql_dir_sync(const QlDir *dir, const char *folder, const char *name);
/* flock() that gives up after about that long. */
bool ql_lock_wait(int fd, int operation, unsigned milliseconds);

/* Counts as a writer until the descriptor is closed. Returns -1 on failure. */
int ql_dir_join_writers(const QlDir *dir, GError **error);
bool ql_dir_has_writers(const QlDir *dir);
/* Sets `error` to the reason and the fix, and returns false. */
bool ql_dir_fail_damaged(const QlDir *dir, GError **error, const char *reason);

#endif
