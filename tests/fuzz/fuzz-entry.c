/* Lines and their suffixes. Takes text whose first line claims a position. */
#include "targets.h"

#include "format/entry.h"
#include "input.h"

/* Against a byte at a time. */
static void check_split(QlSpan text, size_t most)
{
    g_autofree QlSpan *lines = g_new(QlSpan, MAX(most, 1));
    size_t found = ql_lines_split(text, lines, most);
    size_t count = 0;
    size_t start = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.data[at] != '\n')
            continue;
        if (count < found)
            g_assert_true(lines[count].data == text.data + start &&
                          lines[count].length == at + 1 - start);
        count++;
        start = at + 1;
    }
    g_assert_cmpuint(found, ==, MIN(count, most));
    g_assert_cmpuint(ql_lines_count(text), ==, count);
}

static void check_position(QlSpan line, guint64 position)
{
    uint8_t written[QL_SUFFIX_SIZE];
    ql_suffix_write(position, &(QlBlock){{0}}, written);
    g_assert_cmpmem(written + 2, 4, line.data + line.length - 1 - QL_SUFFIX_SIZE + 2, 4);
}

/* Any suffix gives a tag, and every tag survives its suffix. */
static void check_wide_suffix(const uint8_t *suffix)
{
    QlBlock tag;
    QlBlock again;
    uint8_t written[QL_WIDE_SUFFIX_SIZE];
    ql_wide_suffix_read(suffix, &tag);
    ql_wide_suffix_write(1, &tag, written);
    ql_wide_suffix_read(written, &again);
    g_assert_cmpmem(&tag, sizeof tag, &again, sizeof again);
}

bool fuzz_entry(QlSpan input)
{
    check_split(input, input.length);
    check_split(input, input.length % 5);

    QlSpan line = ql_first_line(input);
    g_assert_cmpuint(ql_fingerprint(input), ==, ql_fingerprint(line));
    if (line.length > QL_WIDE_SUFFIX_SIZE)
        check_wide_suffix(line.data + line.length - 1 - QL_WIDE_SUFFIX_SIZE);
    guint64 position = ql_suffix_position(line, QL_SUFFIX_SIZE);
    if (position > 0)
        check_position(line, position);
    return position > 0;
}
