/* Reading many bytes at a time, against plain loops and GLib's calendar. `--seed` varies it. */
#include "format/bounds.h"
#include "wire/stamp.h"

/* The library has SSE2 where it can, so this copy takes the path of other processors. */
#undef __SSE2__
#include "wire/scan.h"

#define LONGEST 40

static QlBytes mark_spaces(QlBytes bytes)
{
    return (QlBytes)(bytes == ' ');
}

/* Each text ends where its allocation does, so that a sanitizer sees a read past it. */
static void a_scan_stops_at_the_first_mark(void)
{
    for (size_t length = 1; length <= LONGEST; length++)
        for (size_t first = 0; first <= length; first++) {
            g_autofree uint8_t *text = g_malloc(length);
            for (size_t at = 0; at < length; at++)
                text[at] = at == first || (at > first && g_test_rand_bit()) ? ' ' : 0xa0;
            g_assert_cmpuint(ql_scan(ql_span(text, length), mark_spaces), ==, first);
        }
}

static void assert_digits(QlSpan text, size_t at, size_t most)
{
    size_t count = 0;
    guint32 number = 0;
    for (; count < MIN(most, text.length - at) && g_ascii_isdigit(text.data[at + count]); count++)
        number = number * 10 + (guint32)(text.data[at + count] - '0');
    guint32 scanned;
    g_assert_cmpuint(ql_scan_digits(text, at, most, &scanned), ==, count);
    g_assert_cmpuint(scanned, ==, number);
}

static void digits_end_at_any_other_byte(void)
{
    for (guint byte = 0; byte <= G_MAXUINT8; byte++) {
        size_t length = 8 + byte % 5;
        g_autofree uint8_t *text = g_malloc(length);
        for (size_t at = 0; at < length; at++)
            text[at] = (uint8_t)g_test_rand_int_range('0', '9' + 1);
        text[g_test_rand_int_range(0, (gint32)length)] = (uint8_t)byte;
        for (size_t at = 0; at <= length; at++)
            for (size_t most = 0; most < 8; most++)
                assert_digits(ql_span(text, length), at, most);
    }
}

/* QL_NO_TIME unless all of the text is a stamp. */
static gint64 parsed(const char *text)
{
    g_autofree void *alone = g_memdup2(text, strlen(text));
    gint64 time;
    return ql_stamp_parse(ql_span(alone, strlen(text)), &time) == strlen(text) ? time : QL_NO_TIME;
}

static void assert_moment(gint64 seconds)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *expected = g_date_time_format(moment, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *text = ql_time_format(seconds);
    g_assert_cmpstr(text, ==, expected);
    g_assert_cmpint(parsed(text), ==, seconds * QL_MICROSECONDS);
}

static void each_day_of_a_cycle_is_written_and_read(void)
{
    for (gint64 day = 0; day < (gint64)432 * 365; day++)
        assert_moment(day * QL_DAY_SECONDS + g_test_rand_int_range(0, QL_DAY_SECONDS));
    assert_moment(0);
    assert_moment(QL_TIME_MAX);
}

static void fractions_and_zones_count(void)
{
    g_assert_cmpint(parsed("1970-01-01T00:00:01.5Z"), ==, 1500000);
    g_assert_cmpint(parsed("1970-01-01T00:00:00.000120Z"), ==, 120);
    g_assert_cmpint(parsed("1970-01-01T00:00:00.123456000Z"), ==, 123456);
    g_assert_cmpint(parsed("1970-01-01T01:30:00.01+01:29"), ==, 60010000);
    g_assert_cmpint(parsed("1970-01-01T00:00:60-00:01"), ==, 120 * QL_MICROSECONDS);
}

static void what_no_clock_shows_is_refused(void)
{
    static const char *const wrong[] = {
        "1969-12-31T23:59:59Z",      "2026-00-01T00:00:00Z",           "2026-13-01T00:00:00Z",
        "2026-01-00T00:00:00Z",      "2026-04-31T00:00:00Z",           "2100-02-29T00:00:00Z",
        "2026-01-01T24:00:00Z",      "2026-01-01T00:60:00Z",           "2026-01-01T00:00:61Z",
        "2026-01-01T00:00:00.Z",     "2026-01-01T00:00:00.1234567Z",   "2026-01-01T00:00:00+24:00",
        "2026-01-01T00:00:00+00:60", "2026-01-01T00:00:00.0000000000Z"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_cmpint(parsed(wrong[i]), ==, QL_NO_TIME);
}

static void no_other_text_gives_the_same_time(void)
{
    static const char right[] = "2024-02-29T19:58:07.250113+05:30";
    gint64 time = parsed(right);
    g_assert_cmpint(time, !=, QL_NO_TIME);
    for (size_t at = 0; right[at]; at++)
        for (guint byte = at ? 0 : 1; byte <= G_MAXUINT8; byte++) {
            g_autofree char *text = g_strdup(right);
            text[at] = (char)byte;
            bool may_parse = g_ascii_isdigit(right[at]) ? g_ascii_isdigit(byte)
                                                        : right[at] == '+' && byte == '-';
            if (may_parse && text[at] != right[at])
                g_assert_cmpint(parsed(text), !=, time);
            else if (text[at] != right[at])
                g_assert_cmpint(parsed(text), ==, QL_NO_TIME);
        }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wire/scan", a_scan_stops_at_the_first_mark);
    g_test_add_func("/wire/digits", digits_end_at_any_other_byte);
    g_test_add_func("/wire/days", each_day_of_a_cycle_is_written_and_read);
    g_test_add_func("/wire/fractions-and-zones", fractions_and_zones_count);
    g_test_add_func("/wire/wrong-stamps", what_no_clock_shows_is_refused);
    g_test_add_func("/wire/changed-stamps", no_other_text_gives_the_same_time);
    return g_test_run();
}
