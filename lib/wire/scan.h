/* Reads text many bytes at a time. A line's fields are short and of any length, so a loop over
 * their bytes would spend more on its branches than the MAC does on the whole line. */
#ifndef QL_WIRE_SCAN_H
#define QL_WIRE_SCAN_H

#include "format/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint8_t QlBytes __attribute__((vector_size(16)));

/* The index of the first byte that a comparison has marked, or 16. */
static inline size_t ql_scan_first(QlBytes marks)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)marks) | 1U << sizeof marks);
#else
    guint64 halves[2];
    memcpy(halves, &marks, sizeof halves);
    if (halves[0])
        return (size_t)__builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
    return halves[1] ? 8 + (size_t)__builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8 : sizeof marks;
#endif
}

/* The index of the first byte that `mark` marks, or the text's length. */
static inline __attribute__((always_inline)) size_t ql_scan(QlSpan text, QlBytes (*mark)(QlBytes))
{
    QlBytes bytes;
    size_t at = 0;
    for (; G_LIKELY(text.length - at >= sizeof bytes); at += sizeof bytes) {
        memcpy(&bytes, text.data + at, sizeof bytes);
        size_t first = ql_scan_first(mark(bytes));
        if (G_LIKELY(first < sizeof bytes))
            return at + first;
    }
    while (at < text.length && !mark((QlBytes){text.data[at]})[0])
        at++;
    return at;
}

#define QL_EACH_BYTE(byte) (G_GUINT64_CONSTANT(0x0101010101010101) * (byte))

/* Reads up to `most` decimal digits, which is less than 8, from `at` on. The whole text has at
 * least 8 bytes. Returns how many digits there were. */
static inline size_t ql_scan_digits(QlSpan text, size_t at, size_t most, guint32 *number)
{
    guint64 word;
    size_t from = MIN(at, text.length - sizeof word);
    memcpy(&word, text.data + from, sizeof word);
    /* Each shift is made in halves, since it may be of the whole word. */
    word = GUINT64_FROM_LE(word) >> 4 * (at - from) >> 4 * (at - from) ^ QL_EACH_BYTE('0');
    guint64 others = (word | (word + QL_EACH_BYTE(0x80 - 10))) & QL_EACH_BYTE(0x80);
    size_t count = (size_t)__builtin_ctzll(others | (guint64)1 << 8 * most) / 8;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT(0x0000ffff0000ffff);
    *number = (guint32)(word * 10000 + (word >> 32));
    return count;
}

#endif
