/* An anchor's file. One audit has it at a time, and replaces it whole or not at all. */
#ifndef QL_IO_ANCHORFILE_H
#define QL_IO_ANCHORFILE_H

#include "format/anchor.h"
#include "io/file.h"

typedef struct {
    char *path, *draft_path;
    QlFd draft;       /* locked; -1 once it has taken the file's place */
    QlAnchor *anchor; /* NULL if there was no file */
} QlAnchorFile;

QlAnchorFile *ql_anchor_file_open(const char *path, GError **error);
bool ql_anchor_file_save(QlAnchorFile *file, const QlAnchor *anchor, GError **error);
void ql_anchor_file_close(QlAnchorFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAnchorFile, ql_anchor_file_close)

#endif
