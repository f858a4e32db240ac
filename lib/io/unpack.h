/* Decompression, by libarchive. */
#ifndef QL_IO_UNPACK_H
#define QL_IO_UNPACK_H

#include "io/file.h"

typedef struct QlUnpack QlUnpack;

/* NULL unless the file starts as gzip, xz, zstd or bzip2 does. The descriptor stays the caller's.
 */
QlUnpack *ql_unpack_new(int fd);
/* Gives its text, and then what follows it in the file. Returns 0 at the end, which a break may
 * bring early; -1 if the file cannot be read. */
ssize_t ql_unpack_read(QlUnpack *unpack, uint8_t *out, size_t size);
/* Whether it has met such a break, past which the file may hold anything. */
bool ql_unpack_is_broken(const QlUnpack *unpack);
void ql_unpack_free(QlUnpack *unpack);

#endif
