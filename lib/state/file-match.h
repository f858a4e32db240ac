/* How a log's file compares with what its slot says. The writer and a snapshot judge it alike. */
#ifndef QL_STATE_FILE_MATCH_H
#define QL_STATE_FILE_MATCH_H

#include "state/slot.h"

typedef enum {
    QL_FILE_IN_STEP, /* it has all that was written, and perhaps some of the pending bytes */
    QL_FILE_LONGER,  /* it has the pending bytes, and more */
    QL_FILE_EMPTIED, /* it has nothing but, perhaps, some of the pending bytes */
    QL_FILE_SHORT,
    QL_FILE_OTHER, /* other text is where the pending bytes belong */
} QlFileMatchKind;

typedef struct {
    QlFileMatchKind kind;
    guint64 size;
    size_t held; /* of the pending bytes */
} QlFileMatch;

/* Where the pending bytes belong. */
static inline guint64 ql_slot_start(const QlSlotHeader *header)
{
    return (guint64)(header->base + (gint64)header->written);
}

/* Device numbers can change when the host restarts, and a log's files share one device. */
static inline bool ql_slot_is_file(const QlSlotHeader *header, const struct stat *status)
{
    return header->inode == status->st_ino;
}

QlFileMatch ql_file_match(int fd, guint64 size, const QlSlotHeader *header, QlSpan pending);
/* Whether a file beside the log, named as a rotation, could be a copy of the chain's emptied file.
 */
bool ql_file_has_copy(const char *log, const QlSlotHeader *header);

/* Whether a rotated file is compressed, by its content or else by the ending of its name. */
bool ql_file_is_archive(int fd, const char *path);
/* Has a new reader of a rotated file give its text. Returns the most that it can hold, short of
 * being a bomb. */
guint64 ql_file_unpack(QlReader *reader, const QlListed *file);

#endif
