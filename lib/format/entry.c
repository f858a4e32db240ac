#include "format/entry.h"

#include <zlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

#ifdef __SSE2__
/* A bit for each LF among 64 bytes. On log lines this beats a call to memchr for each. */
static inline guint64 line_ends(const uint8_t *bytes)
{
    guint64 mask = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < 64; i += 16) {
        __m128i chunk = _mm_loadu_si128((const __m128i *)(const void *)(bytes + i));
        mask |= (guint64)_mm_movemask_epi8(_mm_cmpeq_epi8(chunk, _mm_set1_epi8('\n'))) << i;
    }
    return mask;
}
#endif

size_t ql_lines_split(QlSpan text, QlSpan *lines, size_t most)
{
    size_t count = 0;
    size_t start = 0;
#ifdef __SSE2__
    for (size_t at = 0; at + 64 <= text.length && count < most; at += 64)
        for (guint64 ends = line_ends(text.data + at); ends && count < most; ends &= ends - 1) {
            size_t end = at + (size_t)__builtin_ctzll(ends) + 1;
            lines[count++] = ql_span(text.data + start, end - start);
            start = end;
        }
#endif
    while (count < most) {
        QlSpan line = ql_first_line(ql_span_from(text, start));
        if (!ql_ends_line(line))
            break;
        lines[count++] = line;
        start += line.length;
    }
    return count;
}

guint64 ql_lines_count(QlSpan text)
{
    guint64 count = 0;
    size_t at = 0;
#ifdef __SSE2__
    for (; at + 64 <= text.length; at += 64)
        for (guint64 ends = line_ends(text.data + at); ends; ends &= ends - 1)
            count++;
#endif
    for (; at < text.length; at++)
        count += text.data[at] == '\n';
    return count;
}
