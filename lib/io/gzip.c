#include "io/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#define CHUNK 65536
#define GZIP_WINDOW (16 + MAX_WBITS)

gssize ql_gzip_empty_length(QlSpan bytes)
{
    uint8_t text;
    z_stream stream = {
        .next_in = bytes.data, .avail_in = (uInt)bytes.length, .next_out = &text, .avail_out = 1};
    bool is_whole =
        inflateInit2(&stream, GZIP_WINDOW) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return is_whole && stream.total_out == 0 ? (gssize)stream.total_in : -1;
}

static bool is_start_of(gzFile part, QlReader *whole)
{
    g_autofree uint8_t *text = g_malloc(CHUNK);
    for (int count; (count = gzread(part, text, CHUNK)) > 0;) {
        QlSpan other = ql_reader_peek(whole, (size_t)count);
        if (other.length != (size_t)count || memcmp(text, other.data, other.length) != 0)
            return false;
        ql_reader_consume(whole, other.length);
    }
    int ending;
    gzerror(part, &ending);
    return ending == Z_BUF_ERROR;
}

bool ql_gzip_is_cut_from(const QlListed *file, QlReader *whole)
{
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    gzFile part = fd >= 0 && lseek(fd, 0, SEEK_SET) == 0 ? gzdopen(fd, "rb") : NULL;
    if (!part)
        return false;
    fd = -1;
    bool is_start = !gzdirect(part) && is_start_of(part, whole);
    gzclose(part);
    return is_start;
}
