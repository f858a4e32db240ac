/* Exports: a snapshot and its logs, as a directory or a tar stream. They hold no secret. */
#ifndef QUICKLOG_EXPORT_H
#define QUICKLOG_EXPORT_H

#include <quicklog/base.h>

G_BEGIN_DECLS

typedef struct QlExport QlExport;

typedef struct {
    gint64 time; /* of the snapshot */
    guint64 logs, files, bytes;
} QlExported;

QL_API QlExport *ql_export_new(const char *state_dir);
QL_API void ql_export_set_challenge(QlExport *self, const char *challenge);
/* A further directory with rotated files. */
QL_API void ql_export_add_search_dir(QlExport *self, const char *dir);
/* These two leave out what an audit with the same ql_audit_add_log() and ql_audit_add_since() does
 * not need. To any wider audit, that is missing. */
QL_API void ql_export_add_log(QlExport *self, const char *glob);
QL_API void ql_export_add_since(QlExport *self, const char *glob, gint64 time);
/* Writes to a new or empty directory. Free the result with g_free(). */
QL_API QlExported *ql_export_to_dir(const QlExport *self, const char *out, GError **error);
/* After an error the stream has no snapshot, so ql_export_unpack() refuses it. */
QL_API QlExported *ql_export_to_tar(const QlExport *self, int fd, GError **error);
QL_API void ql_export_free(QlExport *self);

/* Unpacks a tar or a zip that anyone may have written, plain or compressed, into `dir`, which must
 * be empty and private, and which the caller removes even after an error. Makes only regular files
 * and directories, of at most `max_size` bytes in all; 0 stands for half of the free space. Returns
 * the directory of the one export in it, which may have lain in a folder or a further archive. */
QL_API char *ql_export_unpack(int fd, const char *dir, guint64 max_size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlExport, ql_export_free)

G_END_DECLS

#endif
