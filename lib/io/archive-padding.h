/* Watches an archive's bytes for text that unpacking passes over, and `cat` or `zcat -f` shows: in
 * a skippable frame of zstd or lz4, or in a header of gzip. libarchive reports neither. */
#ifndef QL_IO_ARCHIVE_PADDING_H
#define QL_IO_ARCHIVE_PADDING_H

#include "format/text.h"

/* Start it as zeros. */
typedef struct {
    unsigned expected; /* which part of the format comes next */
    guint64 skip;      /* bytes before that */
    guint32 field;     /* its bytes so far */
    unsigned held;
    guint8 flags;
    guint32 rest, run; /* of a field of gzip's header; and the bytes of text that were last in it */
    bool has_line_end;
    bool has_text;
} QlPadding;

/* Each takes the archive's next bytes. */
void ql_padding_watch_frames(QlPadding *padding, QlSpan bytes);
void ql_padding_watch_gzip(QlPadding *padding, QlSpan bytes);

#endif
