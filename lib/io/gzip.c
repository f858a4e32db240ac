#include "io/gzip.h"

#include "io/archive-padding.h"

#include <zlib.h>

#define CHUNK 65536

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

static bool has_other_text(int fd)
{
    g_autofree uint8_t *bytes = g_malloc(CHUNK);
    QlPadding padding = {0};
    ssize_t count;
    for (guint64 at = 0; (count = ql_file_read_at(fd, bytes, CHUNK, at)) > 0; at += (guint64)count)
        ql_padding_watch_gzip(&padding, ql_span(bytes, (size_t)count));
    return count < 0 || padding.has_text;
}

bool ql_gzip_is_cut_from(const QlListed *file, QlReader *whole)
{
    struct stat status;
    g_auto(QlFd) fd = ql_listed_open(file, &status);
    gzFile part = fd >= 0 && lseek(fd, 0, SEEK_SET) == 0 ? gzdopen(fd, "rb") : NULL;
    if (!part)
        return false;
    bool is_start = !gzdirect(part) && is_start_of(part, whole) && !has_other_text(fd);
    fd = -1;
    gzclose(part);
    return is_start;
}
