#include "targets.h"

#include "../../cli/accept.h"

static void check_id(const char *id)
{
    g_assert_cmpuint(strlen(id), ==, ACCEPT_ID_DIGITS);
    g_assert_cmpuint(strspn(id, "0123456789abcdef"), ==, ACCEPT_ID_DIGITS);
}

bool fuzz_accept(QlSpan input)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) ids = accept_parse((const char *)input.data, input.length, &error);
    g_assert_true(!ids != !error);
    if (!ids)
        return false;
    for (char **id = ids; *id; id++)
        check_id(*id);

    g_autofree char *plain = g_strjoinv("\n", ids);
    g_auto(GStrv) again = accept_parse(plain, strlen(plain), NULL);
    g_assert_cmpstrv(ids, again);
    return true;
}
