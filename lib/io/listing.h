/* The files that are named as logs, or as their rotations. */
#ifndef QL_IO_LISTING_H
#define QL_IO_LISTING_H

#include "io/file.h"

/* The names of all logs. */
typedef struct QlCatalog QlCatalog;

QlCatalog *ql_catalog_new(void);
void ql_catalog_add(QlCatalog *catalog, const char *log);
void ql_catalog_free(QlCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlCatalog, ql_catalog_free)

/* The directories that have logs. The caller frees the array alone. */
GPtrArray *ql_catalog_dirs(const QlCatalog *catalog);
/* The longest log of `dir` that the file's name fits, or NULL. */
const char *ql_catalog_log_in(const QlCatalog *catalog, const char *dir, const char *file);
/* For a file that is away from its log: all logs with the longest base name that it fits, or NULL.
 */
const GPtrArray *ql_catalog_logs_like(const QlCatalog *catalog, const char *file);

typedef struct {
    char *path;
    const char *log;       /* of its own directory; or else NULL, and */
    const GPtrArray *like; /* as from ql_catalog_logs_like() */
    bool is_sibling;       /* its name or its folder says that it may be another program's */
    bool is_above;         /* it is away, in a folder above the own one of a log of `like` */
    size_t top_length; /* if it is away: how much of `path` is the directory that was searched */
    guint64 device, inode, size;
    gint64 mtime; /* in nanoseconds */

    /* If `path` is a symbolic link. */
    char *target;    /* canonical */
    bool is_planted; /* the link belongs to neither root nor the file's owner */

    /* Set by a snapshot. */
    guint64 reach; /* its size, or where its head says that it ends if that is further */
    guint32 lead;  /* the checksum of its first bytes */
    QlFd held;     /* keeps it readable through rotation and removal; or -1 */
} QlListed;

void ql_listed_free(QlListed *file);
/* NULL unless `path` is a regular file. */
QlListed *ql_listed_new(const char *path);
/* Opens the same inode, even if it has been renamed within its directory. -1 with ENOENT if it is
 * gone. */
int ql_listed_open(const QlListed *file, struct stat *status);
/* Notes how the file starts, and with `keep` holds it open. False if it has already moved. */
bool ql_listed_pin(QlListed *file, bool keep);
/* Whether a pinned file has since vanished, shrunk or been written anew. */
bool ql_listed_has_moved(const QlListed *file);
/* For a GHashTable keyed by QlListed pointers, that tells files apart by inode. */
guint ql_listed_hash(gconstpointer file);
gboolean ql_listed_equal(gconstpointer a, gconstpointer b);

/* Adds to `files` those in `dir` that are named as a log of `home`, and with `search` those at any
 * depth that are named as any log. If `home` is `dir` itself, a search knows the logs' own
 * directories by whatever path it meets them, and lists their files under the log's path. A call
 * visits each directory once. A directory that does not exist has no files. */
bool ql_listing_add(GPtrArray *files, const QlCatalog *catalog, const char *dir, const char *home,
                    bool search, GError **error);

#endif
