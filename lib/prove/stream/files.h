/* A collector's files. */
#ifndef QL_PROVE_STREAM_FILES_H
#define QL_PROVE_STREAM_FILES_H

#include "io/listing.h"
#include "io/reader.h"

/* All files at and below the paths, as QlListed. Each is cut at the end of a line that was there
 * when it was listed. */
GPtrArray *ql_stream_files_list(const GPtrArray *paths, GError **error);
QlReader *ql_stream_file_open(const QlListed *file, GError **error);

#endif
