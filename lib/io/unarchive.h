/* Unpacks a tar or zip archive that an intruder may have written. */
#ifndef QL_IO_UNARCHIVE_H
#define QL_IO_UNARCHIVE_H

#include "io/file.h"

/* What may be written, over any number of archives. */
typedef struct {
    guint64 limit, bytes, nodes; /* the last two are what is left */
} QlRoom;

/* `most_bytes` of 0 stands for half of the free space in `dir`. */
bool ql_room_measure(QlRoom *room, const char *dir, guint64 most_bytes, GError **error);

/* Makes the archive's regular files in `dir`, which is empty and private. */
bool ql_unarchive(int fd, const char *dir, QlRoom *room, GError **error);
/* Whether a file starts as an archive does. It moves the descriptor's offset. */
bool ql_is_archive(int fd);

#endif
