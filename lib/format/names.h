/* Which file names are rotations of which logs. All names here are without their directory. */
#ifndef QL_FORMAT_NAMES_H
#define QL_FORMAT_NAMES_H

#include "format/text.h"

/* The endings of compressed files, with NULL after the last. */
extern const char *const ql_compressed_endings[];
/* The length of the name's compressed ending, or 0. */
size_t ql_name_compression(const char *file);

/* Every log name that `file` fits, itself included, longest first. */
GPtrArray *ql_name_origins(const char *file);
bool ql_name_fits(const char *file, const char *log);

/* The part of a path after its last slash. */
static inline const char *ql_name_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
