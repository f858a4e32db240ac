#include "format/entry.h"

#include <zlib.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

void ql_suffix_write(guint64 position, const QlBlock *tag, uint8_t out[static QL_SUFFIX_SIZE])
{
    guint64 bits;
    memcpy(&bits, tag, sizeof bits);
    bits = GUINT64_FROM_BE(bits);
    out[0] = ' ';
    out[1] = '~';
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        out[2 + i] = (uint8_t)alphabet[position >> (18 - 6 * i) & 63];
#pragma GCC unroll 10
    for (unsigned i = 0; i < 10; i++)
        out[6 + i] = (uint8_t)alphabet[bits >> (58 - 6 * i) & 63];
    out[16] = (uint8_t)alphabet[bits << 2 & 63];
}

/* The space, the tilde and the position. */
#define TAG_START 6

void ql_wide_suffix_write(guint64 position, const QlBlock *tag,
                          uint8_t out[static QL_WIDE_SUFFIX_SIZE])
{
    ql_suffix_write(position, tag, out);
    for (size_t i = QL_SUFFIX_SIZE - 1; i < QL_WIDE_SUFFIX_SIZE; i++) {
        size_t bit = 6 * (i - TAG_START);
        unsigned pair = (unsigned)tag->bytes[bit / 8] << 8 |
                        (bit / 8 + 1 < sizeof *tag ? tag->bytes[bit / 8 + 1] : 0);
        out[i] = (uint8_t)alphabet[pair >> (10 - bit % 8) & 63];
    }
}

void ql_wide_suffix_read(const uint8_t suffix[static QL_WIDE_SUFFIX_SIZE], QlBlock *tag)
{
    unsigned bits = 0;
    unsigned held = 0;
    uint8_t *out = tag->bytes;
    for (size_t i = TAG_START; i < QL_WIDE_SUFFIX_SIZE; i++) {
        const char *digit = memchr(alphabet, suffix[i], sizeof alphabet - 1);
        bits = (bits & 0xff) << 6 | (digit ? (unsigned)(digit - alphabet) : 0);
        held += 6;
        if (held >= 8) {
            held -= 8;
            *out++ = (uint8_t)(bits >> held);
        }
    }
}

guint64 ql_suffix_position(QlSpan line, size_t size)
{
    if (line.length <= size)
        return 0;
    const uint8_t *suffix = line.data + line.length - 1 - size;
    guint64 position = 0;
    for (unsigned i = 0; i < 4; i++) {
        const char *digit = memchr(alphabet, suffix[2 + i], sizeof alphabet - 1);
        if (!digit)
            return 0;
        position = position << 6 | (guint64)(digit - alphabet);
    }
    return position;
}

guint32 ql_fingerprint(QlSpan text)
{
    QlSpan line = ql_first_line(ql_span(text.data, MIN(text.length, QL_FINGERPRINT_SPAN)));
    return (guint32)crc32(0, line.data, (uInt)line.length);
}
