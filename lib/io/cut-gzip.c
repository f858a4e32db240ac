#include "io/cut-gzip.h"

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

bool ql_cut_gzip_is_start_of(const QlListed *file, QlReader *whole)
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
