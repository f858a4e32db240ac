/* Which file names are rotations of which logs. Names are without their directory, unless they are
 * called paths. */
#ifndef QL_FORMAT_NAMES_H
#define QL_FORMAT_NAMES_H

#include "format/text.h"

/* The length of the name's ending if that is a compressor's, or 0. Only its content says whether a
 * file is compressed. */
size_t ql_name_compression(const char *file);

/* For the log app.log. A file of any kind but the first may hold its entries. */
typedef enum {
    QL_NAME_UNRELATED,
    QL_NAME_SIBLING,  /* may as well be another program's: app.log.tail, app.log52, app..1log */
    QL_NAME_ROTATION, /* app.log.1, app.log-20261229.gz, app.log20261229, app.log.gz, app.1.log */
    QL_NAME_OWN,
} QlNameFit;

QlNameFit ql_name_fit(const char *file, const char *log);
bool ql_name_fits(const char *file, const char *log);
/* Every log name that `file` fits, itself included. The file belongs to the first that is a log:
 * they go from the longest to the shortest, and then come those that fit only by a rare setting of
 * logrotate's. */
GPtrArray *ql_name_origins(const char *file);

/* Whether a folder is named by a date or a number, and not by a word. */
bool ql_name_is_dated(const char *folder);

/* A total order on the paths of one log's rotations. Negative if `a` is probably the older. */
int ql_name_compare_age(const char *a, const char *b);

/* The part of a path after its last slash. */
static inline const char *ql_name_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
