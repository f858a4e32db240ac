/* A gzip file that stops short, as while it is being made. libarchive drops the last text before
 * such a break, which zcat shows, so only zlib can say what it holds. */
#ifndef QL_IO_CUT_GZIP_H
#define QL_IO_CUT_GZIP_H

#include "io/listing.h"
#include "io/reader.h"

/* Whether the file is one, and all of its text is the start of `whole`. */
bool ql_cut_gzip_is_start_of(const QlListed *file, QlReader *whole);

#endif
