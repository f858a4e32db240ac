/* The one reader of files that people type or carry: keys, anchors and lists. */
#ifndef QL_IO_TYPED_H
#define QL_IO_TYPED_H

#include "io/file.h"

/* Reads a file or a pipe of at most `most` bytes, however an editor saved it. Returns UTF-8 in
 * which each line ends in LF, and has no blank at either end and none but the space within. It
 * passes through secret memory alone; free it with ql_secret_free(). An error does not name the
 * file, and is QL_ERROR_IO only if reading failed. */
char *ql_typed_read(int fd, size_t most, GError **error);

#endif
