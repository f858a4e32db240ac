/* What only zlib can say of a gzip archive. libarchive drops the last text before a break, which
 * zcat shows. */
#ifndef QL_IO_GZIP_H
#define QL_IO_GZIP_H

#include "io/listing.h"
#include "io/reader.h"

/* Whether the file stops short, as while it is being made, and all of its text is the start of
 * `whole`. */
bool ql_gzip_is_cut_from(const QlListed *file, QlReader *whole);

#endif
