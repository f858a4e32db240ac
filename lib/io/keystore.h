/* Erasing a key file that has been taken in. */
#ifndef QL_IO_KEYSTORE_H
#define QL_IO_KEYSTORE_H

#include "io/file.h"

/* Comes first, so that nothing is done with a key that could not be erased. Leaves `fd` at -1 for a
 * pipe. */
bool ql_keystore_open_to_erase(const char *path, QlFd *fd, GError **error);
/* Overwrites all of a file that has just been opened with zeros, durably. */
bool ql_keystore_blank(int fd);
/* Takes -1. A name that cannot be removed is left with zeros. */
bool ql_keystore_erase(int fd, const char *path, GError **error);

#endif
