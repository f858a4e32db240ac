/* The reader, against the same stream built whole. The input is a Plan and then text, which is
 * repeated to fill the file. Takes a plan that reads something. */
#include "targets.h"

#include "format/entry.h"
#include "input.h"
#include "io/reader.h"
#include "scratch.h"

enum { PEEK, CONSUME, LINE, SEEK, ACTIONS };
enum { LIMITED = 1, OWN_LINE = 2 };

/* A size is a byte that amount() expands. */
typedef struct {
    uint8_t flags, undo;
    uint8_t file_size, limit, tail_size, tail_offset;
    struct {
        uint8_t action, size;
    } steps[13];
} Plan;

/* From 0 to 245,760, which passes every buffer's size. */
static size_t amount(uint8_t byte)
{
    return (size_t)(byte & 15) << MIN(byte >> 4, 14);
}

static GString *repeated(QlSpan text, size_t size)
{
    GString *result = g_string_new_len((const char *)text.data, (gssize)text.length);
    while (result->len > 0 && result->len < size)
        g_string_append_len(result, result->str, (gssize)result->len);
    return g_string_truncate(result, size);
}

/* A file can have had its line ends converted one way only. */
static unsigned undo_of(const Plan *plan)
{
    unsigned undo = plan->undo & (QL_UNDO_BOM | QL_UNDO_CRLF | QL_UNDO_LF | QL_UNDO_STRIPPED);
    return undo & QL_UNDO_CRLF ? undo & ~(unsigned)QL_UNDO_LF : undo;
}

static GString *undone(QlSpan file, unsigned undo)
{
    GString *text = g_string_sized_new(file.length);
    input_take(&file, undo & QL_UNDO_BOM ? 3 : 0);
    for (size_t i = 0; i < file.length; i++) {
        /* A file that was cut off after a CR loses that too. */
        bool ends_line = i + 1 == file.length || file.data[i + 1] == '\n';
        if ((undo & QL_UNDO_LF) && file.data[i] == '\n')
            g_string_append_c(text, '\r');
        if (!(undo & QL_UNDO_CRLF) || file.data[i] != '\r' || !ends_line)
            g_string_append_c(text, (char)file.data[i]);
    }
    return undo & QL_UNDO_STRIPPED ? g_string_append_c(text, '\n') : text;
}

static bool wants_own_line(const Plan *plan)
{
    return (plan->flags & OWN_LINE) && !undo_of(plan);
}

static void add_tail(GString *stream, const Plan *plan, QlSpan tail)
{
    size_t offset = amount(plan->tail_offset);
    if (stream->len >= offset)
        input_take(&tail, stream->len - offset);
    else if (wants_own_line(plan) && tail.length > 0 && stream->len > 0 &&
             !ql_ends_line(span_of_string(stream)))
        g_string_append_c(stream, '\n');
    g_string_append_len(stream, (const char *)tail.data, (gssize)tail.length);
}

static QlReader *open_reader(const Plan *plan, QlSpan file, QlSpan tail)
{
    QlReader *reader = ql_reader_new(scratch_file(file));
    g_autoptr(GBytes) bytes = g_bytes_new(tail.data, tail.length);
    if (plan->flags & LIMITED)
        ql_reader_set_limit(reader, amount(plan->limit));
    if (undo_of(plan))
        ql_reader_set_undo(reader, undo_of(plan));
    ql_reader_set_tail(reader, bytes, amount(plan->tail_offset), wants_own_line(plan));
    return reader;
}

/* Returns how far the action should have moved. */
static size_t check_read(QlReader *reader, unsigned action, size_t size, QlSpan rest)
{
    QlSpan window = input_take(&rest, size);
    if (action == LINE) {
        assert_same(ql_reader_line(reader, size), ql_first_line(window));
        return ql_first_line(window).length;
    }
    assert_same(ql_reader_peek(reader, size), window);
    size_t consumed = action == CONSUME ? window.length : 0;
    ql_reader_consume(reader, consumed);
    return consumed;
}

static void check_steps(QlReader *reader, const Plan *plan, QlSpan stream)
{
    size_t offset = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(plan->steps); i++) {
        unsigned action = plan->steps[i].action % ACTIONS;
        size_t size = amount(plan->steps[i].size);
        if (action == SEEK) {
            ql_reader_seek(reader, size);
            offset = MIN(stream.length, undo_of(plan) ? MAX(offset, size) : size);
        } else {
            offset += check_read(reader, action, size, ql_span_from(stream, offset));
        }
        g_assert_cmpuint(ql_reader_offset(reader), ==, offset);
    }
    check_read(reader, PEEK, stream.length + 1, ql_span_from(stream, offset));
}

bool fuzz_reader(QlSpan input)
{
    Plan plan;
    input_fill(&input, &plan, sizeof plan);
    g_autoptr(GString) file = repeated(input, amount(plan.file_size));
    g_autoptr(GString) tail = repeated(ql_span_of("a tail\n"), amount(plan.tail_size));
    g_autoptr(QlReader) reader = open_reader(&plan, span_of_string(file), span_of_string(tail));

    if (plan.flags & LIMITED)
        g_string_truncate(file, amount(plan.limit));
    g_autoptr(GString) stream = undone(span_of_string(file), undo_of(&plan));
    size_t file_end = stream->len;
    add_tail(stream, &plan, span_of_string(tail));

    check_steps(reader, &plan, span_of_string(stream));
    g_assert_cmpuint(ql_reader_file_end(reader), ==, file_end);
    g_assert_cmpint(ql_reader_error(reader), ==, 0);
    return stream->len > 0;
}
