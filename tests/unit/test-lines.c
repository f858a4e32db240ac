/* Splitting text into lines, against a byte at a time. `--seed` varies it. */
#include "format/entry.h"

#define LONGEST 1500
#define ALIGNMENTS 64

static void assert_split(QlSpan text, size_t most)
{
    QlSpan lines[LONGEST];
    size_t found = ql_lines_split(text, lines, most);
    size_t count = 0;
    for (size_t start = 0, at = 0; at < text.length && count < most; at++) {
        if (text.data[at] != '\n')
            continue;
        g_assert_cmpuint(count, <, found);
        g_assert_true(lines[count].data == text.data + start);
        g_assert_cmpuint(lines[count++].length, ==, at + 1 - start);
        start = at + 1;
    }
    g_assert_cmpuint(found, ==, count);
}

/* Each text ends where its allocation does, so that a sanitizer sees a read past it. */
static void test_split(void)
{
    static const gint mean_lengths[] = {1, 2, 30, 130, 700};
    for (size_t i = 0; i < G_N_ELEMENTS(mean_lengths) * ALIGNMENTS * 10; i++) {
        size_t start = i % ALIGNMENTS;
        size_t end = start + (size_t)g_test_rand_int_range(1, LONGEST);
        g_autofree uint8_t *bytes = g_malloc(end);
        for (size_t at = 0; at < end; at++)
            bytes[at] =
                g_test_rand_int_range(0, mean_lengths[i % G_N_ELEMENTS(mean_lengths)]) ? 'x' : '\n';
        assert_split(ql_span(bytes + start, end - start), LONGEST);
        assert_split(ql_span(bytes + start, end - start), (size_t)g_test_rand_int_range(0, 10));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lines/split", test_split);
    return g_test_run();
}
