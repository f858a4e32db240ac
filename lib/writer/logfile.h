/* Opening, making and finding a log's file. */
#ifndef QL_WRITER_LOGFILE_H
#define QL_WRITER_LOGFILE_H

#include "io/file.h"
#include "writer/settings.h"

/* The log that a path names, whether or not it exists yet. */
char *ql_logfile_name(const char *path);
/* Opens it for appending, with the owner and permissions asked for. Only with `settings` is a
 * missing file made. Returns -1 on failure. */
int ql_logfile_open(const char *log, const QlSettings *settings, struct stat *status,
                    GError **error);
/* Whether it cannot be opened for a reason that lies in its path, and not in the disk or the
 * process's limits. */
bool ql_logfile_is_misnamed(const char *log, const QlSettings *settings);
/* Opens the file with this inode, under the log's name or that of a rotation. -1 with ENOENT if it
 * is gone. */
int ql_logfile_find(const char *log, guint64 inode);
/* Gives only the inode and the size. */
bool ql_logfile_stat(const char *log, struct stat *status);
/* Whether the file has been removed, or is being compressed, so that what is added may be lost. */
bool ql_logfile_may_vanish(int fd);
/* logrotate makes the new file just after it renames the old one, and minds finding one there.
 * Gives it a moment from `moved`, on the monotonic clock. */
void ql_logfile_await(const char *log, gint64 moved);

#endif
