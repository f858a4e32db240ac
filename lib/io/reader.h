/* A window onto a stream of bytes: a plain or compressed file, perhaps completed by a tail that is
 * not in it yet. */
#ifndef QL_IO_READER_H
#define QL_IO_READER_H

#include "io/file.h"

#define QL_UNLIMITED G_MAXUINT64
#define QL_ALL_LAYERS G_MAXUINT

/* Undoes what an editor or a transfer may have done to a text file. */
typedef enum {
    QL_UNDO_BOM = 1,
    QL_UNDO_CRLF = 2,     /* each LF became CR LF */
    QL_UNDO_LF = 4,       /* each CR LF became LF */
    QL_UNDO_STRIPPED = 8, /* the last LF was removed */
} QlUndo;

typedef struct QlReader QlReader;

/* Takes the descriptor. With -1, the file is empty. */
QlReader *ql_reader_new(int fd);
void ql_reader_free(QlReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlReader, ql_reader_free)

/* These four come before the first read. */

/* Undoes up to `most_layers` of compression, known by content, and returns how many. After 0 the
 * reader is plain. Text that follows an archive is given as more text. */
unsigned ql_reader_unpack(QlReader *reader, unsigned most_layers);
/* The file ends here at the latest. */
void ql_reader_set_limit(QlReader *reader, guint64 limit);
/* `tail` belongs at `offset`. Where the file ends, what it lacks of the tail follows. With
 * `own_line`, a tail that would be glued to a torn line starts a new one. */
void ql_reader_set_tail(QlReader *reader, GBytes *tail, guint64 offset, bool own_line);
void ql_reader_set_undo(QlReader *reader, unsigned undo);

/* The next `size` bytes, or all that remain. They stay valid until the next call that reads, and
 * the caller may alter them if it puts them back. */
QlSpan ql_reader_peek(QlReader *reader, size_t size);
/* Passes over bytes that have been peeked at. */
void ql_reader_consume(QlReader *reader, size_t size);
/* Consumes a line with its LF, or `most` bytes of it. Empty at the end. */
QlSpan ql_reader_line(QlReader *reader, size_t most);
/* A compressed file goes only forward. */
void ql_reader_seek(QlReader *reader, guint64 offset);

/* Whether it gives a file's own bytes, and has not met their end. */
bool ql_reader_is_plain(const QlReader *reader);
/* Reads a plain file anywhere, from any thread, and moves nothing. Gives fewer bytes at the end, or
 * on an error, which it does not record. */
size_t ql_reader_copy(const QlReader *reader, guint64 offset, uint8_t *out, size_t size);

guint64 ql_reader_offset(const QlReader *reader);
/* Where the file itself ended, or QL_UNLIMITED until that has been met. */
guint64 ql_reader_file_end(const QlReader *reader);
/* The errno of a failed read, or 0. A broken archive just ends early. */
int ql_reader_error(const QlReader *reader);
/* The cause of a break that it has met in an archive, or NULL. It lasts as long as the reader. */
const char *ql_reader_break(const QlReader *reader);

#endif
