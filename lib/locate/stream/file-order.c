#include "locate/stream/file-order.h"

#include "prove/stream/files.h"
#include "wire/line.h"

gint64 ql_file_start_time(const QlListed *file)
{
    g_autoptr(QlReader) reader = ql_stream_file_open(file, NULL);
    QlMessage message = {.time = QL_NO_TIME};
    QlData data;
    if (reader)
        ql_line_parse(ql_reader_line(reader, QL_LINE_MAX), &message, &data);
    return message.time;
}
