/* The order in which a collector's files were probably written. */
#ifndef QL_LOCATE_STREAM_FILE_ORDER_H
#define QL_LOCATE_STREAM_FILE_ORDER_H

#include "io/listing.h"

/* The time of its first line, in microseconds, or QL_NO_TIME. */
gint64 ql_file_start_time(const QlListed *file);

#endif
