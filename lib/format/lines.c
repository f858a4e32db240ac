/* Finds line ends, 64 bytes at a time where the processor can. */
#include "format/entry.h"
#include "format/fields.h"

#define STRIDE 64

#if defined(__x86_64__) && defined(__LP64__)
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,bmi,popcnt")))
#define MOST_ENDS 256
#define LEAP ((size_t)4 * STRIDE)

static bool has_wide(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("popcnt");
}

/* A bit for each LF. */
static inline WIDE guint64 line_ends(const uint8_t *bytes)
{
    const __m256i lf = _mm256_set1_epi8('\n');
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)bytes), lf);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(bytes + 32)), lf);
    return (guint32)_mm256_movemask_epi8(low) | (guint64)(guint32)_mm256_movemask_epi8(high) << 32;
}

/* Where a line ends cannot be predicted, so a stride's first end is stored whether or not it has
 * one, and only the count depends on that. */
static inline WIDE size_t add_ends(const uint8_t **ends, size_t count, const uint8_t *at,
                                   guint64 mask)
{
    ends[count] = at + _tzcnt_u64(mask);
    count += mask != 0;
    for (mask = _blsr_u64(mask); G_UNLIKELY(mask != 0); mask = _blsr_u64(mask))
        ends[count++] = at + _tzcnt_u64(mask);
    return count;
}

/* Takes at least a stride of text. May leave lines for the caller to find. */
static WIDE size_t split_wide(QlSpan text, QlSpan *lines, size_t most)
{
    const uint8_t *ends[MOST_ENDS + LEAP];
    /* After the first stride, which is cut short, no load spans two cache lines. */
    size_t at = STRIDE - (uintptr_t)text.data % STRIDE;
    size_t count =
        add_ends(ends, 0, text.data, line_ends(text.data) & G_MAXUINT64 >> (STRIDE - at));
    most = MIN(most, MOST_ENDS);
    for (; at + LEAP <= text.length && count < most; at += LEAP)
#pragma GCC unroll 4
        for (size_t i = 0; i < LEAP; i += STRIDE)
            count = add_ends(ends, count, text.data + at + i, line_ends(text.data + at + i));
    count = MIN(count, most);
    const uint8_t *start = text.data;
    for (size_t i = 0; i < count; i++) {
        lines[i] = ql_span(start, (size_t)(ends[i] + 1 - start));
        start = ends[i] + 1;
    }
    return count;
}

static WIDE guint64 count_wide(QlSpan *text)
{
    guint64 count = 0;
    size_t at = 0;
    for (; at + STRIDE <= text->length; at += STRIDE)
        count += (guint64)__builtin_popcountll(line_ends(text->data + at));
    *text = ql_span_from(*text, at);
    return count;
}
#else
#define has_wide() false
#define split_wide(text, lines, most) 0
#define count_wide(text) 0
#endif

size_t ql_lines_split(QlSpan text, QlSpan *lines, size_t most)
{
    size_t count = text.length >= STRIDE && has_wide() ? split_wide(text, lines, most) : 0;
    if (count > 0)
        text = ql_span_from(text,
                            (size_t)(lines[count - 1].data - text.data) + lines[count - 1].length);
    for (QlSpan line; count < most && ql_ends_line(line = ql_first_line(text));) {
        lines[count++] = line;
        text = ql_span_from(text, line.length);
    }
    return count;
}

guint64 ql_lines_count(QlSpan text)
{
    guint64 count = text.length >= STRIDE && has_wide() ? count_wide(&text) : 0;
    for (QlSpan line; ql_ends_line(line = ql_first_line(text)); count++)
        text = ql_span_from(text, line.length);
    return count;
}

gssize ql_control_find(QlSpan text, size_t from)
{
    while (from < text.length) {
        const uint8_t *hash = memchr(text.data + from, '#', text.length - from);
        if (!hash)
            break;
        size_t at = (size_t)(hash - text.data);
        if ((at == 0 || hash[-1] == '\n') &&
            ql_span_starts(ql_span_from(text, at), QL_CONTROL_PREFIX))
            return (gssize)at;
        from = at + 1;
    }
    return -1;
}
