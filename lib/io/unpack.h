/* Decompression, by libarchive. */
#ifndef QL_IO_UNPACK_H
#define QL_IO_UNPACK_H

#include "io/file.h"

typedef struct QlUnpack QlUnpack;

/* Undoes up to `most_layers` of compression, and says how many. NULL if that is none. The
 * descriptor stays the caller's. */
QlUnpack *ql_unpack_new(int fd, unsigned most_layers, unsigned *layers);
/* Gives its text, and then what follows the archive in each layer. Returns 0 at the end, which a
 * break may bring early; -1 if the file cannot be read. */
ssize_t ql_unpack_read(QlUnpack *unpack, uint8_t *out, size_t size);
/* The cause of such a break, past which the file may hold anything; NULL until it has met one. */
const char *ql_unpack_break(const QlUnpack *unpack);
void ql_unpack_free(QlUnpack *unpack);

struct archive;
/* Lets a libarchive reader undo the same kinds of compression. */
void ql_unpack_support(struct archive *archive);

#endif
