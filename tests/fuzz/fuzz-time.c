#include "targets.h"

#include "format/bounds.h"
#include "input.h"

bool fuzz_time(QlSpan input)
{
    g_autofree char *text = input_string(input);
    g_autoptr(GError) error = NULL;
    gint64 time = QL_NO_TIME;
    if (!ql_time_parse(text, &time, &error)) {
        g_assert_error(error, QL_ERROR, QL_ERROR_USAGE);
        return false;
    }
    g_assert_cmpint(time, !=, QL_NO_TIME);

    g_autofree char *formatted = ql_time_format(time);
    gint64 again = QL_NO_TIME;
    g_assert_true(ql_time_parse(formatted, &again, NULL));
    g_assert_cmpint(again, ==, CLAMP(time, 0, QL_TIME_MAX));
    return true;
}
