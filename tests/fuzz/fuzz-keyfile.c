#include "targets.h"

#include "format/keyfile.h"

bool fuzz_keyfile(QlSpan input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(QlKey) key = ql_keyfile_parse(input, &error);
    if (!key) {
        g_assert_error(error, QL_ERROR, QL_ERROR_KEY);
        return false;
    }
    g_assert_no_error(error);

    char text[QL_KEYFILE_MAX];
    g_autoptr(QlKey) again = ql_keyfile_parse(ql_span(text, ql_keyfile_write(key, text)), &error);
    g_assert_no_error(error);
    g_assert_cmpmem(key, sizeof *key, again, sizeof *again);
    return true;
}
