/* Compressed files. Takes one that gives some text. */
#include "targets.h"

#include "input.h"
#include "io/reader.h"
#include "scratch.h"

/* Enough to cross the reader's and libarchive's buffers; a bomb goes on far longer. */
#define MOST_BYTES ((size_t)1 << 18)

static QlReader *open_packed(QlSpan file)
{
    g_autoptr(QlReader) reader = ql_reader_new(scratch_file(file));
    ql_reader_set_limit(reader, MOST_BYTES);
    return ql_reader_unpack(reader, QL_ALL_LAYERS) > 0 ? g_steal_pointer(&reader) : NULL;
}

static void check_in_steps(QlSpan file, QlSpan text)
{
    g_autoptr(QlReader) reader = open_packed(file);
    size_t offset = 0;
    for (size_t step = 1; offset < text.length; step *= 3) {
        QlSpan rest = ql_span_from(text, offset);
        assert_same(ql_reader_peek(reader, step), input_take(&rest, step));
        offset = MIN(offset + 2 * step, text.length);
        ql_reader_seek(reader, offset);
    }
    g_assert_cmpuint(ql_reader_peek(reader, 1).length, ==, 0);
}

bool fuzz_unpack(QlSpan input)
{
    g_autoptr(QlReader) reader = open_packed(input);
    if (!reader)
        return false;
    QlSpan text = ql_reader_peek(reader, MOST_BYTES + 1);
    g_assert_cmpuint(ql_reader_file_end(reader), ==, text.length);
    g_assert_cmpint(ql_reader_error(reader), ==, 0);
    check_in_steps(input, text);
    return text.length > 0;
}
