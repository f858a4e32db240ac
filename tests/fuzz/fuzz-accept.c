#include "targets.h"

#include "../../cli/accept.h"
#include "io/file.h"
#include "scratch.h"

static GStrv load(QlSpan bytes, GError **error)
{
    g_auto(QlFd) fd = scratch_file(bytes);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    return accept_load(path, error);
}

static void check_id(const char *id)
{
    g_assert_cmpuint(strlen(id), ==, ACCEPT_ID_DIGITS);
    g_assert_cmpuint(strspn(id, "0123456789abcdef"), ==, ACCEPT_ID_DIGITS);
}

bool fuzz_accept(QlSpan input)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) ids = load(input, &error);
    g_assert_true(!ids != !error);
    if (!ids)
        return false;
    for (char **id = ids; *id; id++)
        check_id(*id);

    g_autofree char *plain = g_strjoinv("\n", ids);
    g_auto(GStrv) again = load(ql_span_of(plain), NULL);
    g_assert_cmpstrv(ids, again);
    return true;
}
