/* Ways to read a fuzzer's input. */
#ifndef QL_FUZZ_INPUT_H
#define QL_FUZZ_INPUT_H

#include "format/text.h"

/* Removes `size` bytes from the front, or as many as there are. */
static inline QlSpan input_take(QlSpan *input, size_t size)
{
    QlSpan taken = ql_span(input->data, MIN(size, input->length));
    *input = ql_span_from(*input, taken.length);
    return taken;
}

/* What the input lacks is zero. */
static inline void input_fill(QlSpan *input, void *out, size_t size)
{
    QlSpan taken = input_take(input, size);
    memset(out, 0, size);
    memcpy(out, taken.data, taken.length);
}

/* Up to the first zero byte. */
static inline char *input_string(QlSpan input)
{
    return g_strndup((const char *)input.data, input.length);
}

static inline QlSpan span_of_string(const GString *string)
{
    return ql_span(string->str, string->len);
}

static inline void assert_same(QlSpan a, QlSpan b)
{
    g_assert_cmpmem(a.data, (int)a.length, b.data, (int)b.length);
}

#endif
