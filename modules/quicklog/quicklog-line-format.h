/* Turns a message into the bytes that file() would write for it. */
#ifndef QUICKLOG_LINE_FORMAT_H
#define QUICKLOG_LINE_FORMAT_H

#include <logwriter.h>

typedef struct QlLineFormat QlLineFormat;

/* `options` must outlive the result. */
QlLineFormat *ql_line_format_new(LogWriterOptions *options, GlobalConfig *cfg);
void ql_line_format_free(QlLineFormat *format);

/* Leaves `line` empty for a message that file() would skip. Thread-safe. */
void ql_line_format_apply(QlLineFormat *format, LogMessage *msg, GString *line);

#endif
