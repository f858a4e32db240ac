/* The names of modes, layouts and verdicts. */
#include "format/text.h"

const char *ql_mode_name(QlMode mode)
{
    return mode == QL_MODE_TAGS ? "tags" : "aggregate";
}

const char *ql_layout_name(QlLayout layout)
{
    return layout == QL_LAYOUT_DETACHED ? "detached" : "inline";
}

const char *ql_verdict_name(QlVerdict verdict)
{
    if (verdict == QL_INTACT)
        return "intact";
    return verdict == QL_TAMPERED ? "tampered" : "incomplete";
}

gboolean ql_mode_parse(const char *name, QlMode *mode, GError **error)
{
    for (QlMode each = QL_MODE_TAGS; each <= QL_MODE_AGGREGATE; each++)
        if (g_str_equal(name, ql_mode_name(each))) {
            *mode = each;
            return TRUE;
        }
    return ql_fail(error, QL_ERROR_USAGE, "there is no mode '%s'; use tags or aggregate", name);
}

gboolean ql_layout_parse(const char *name, QlLayout *layout, GError **error)
{
    for (QlLayout each = QL_LAYOUT_DETACHED; each <= QL_LAYOUT_INLINE; each++)
        if (g_str_equal(name, ql_layout_name(each))) {
            *layout = each;
            return TRUE;
        }
    return ql_fail(error, QL_ERROR_USAGE, "there is no layout '%s'; use detached or inline", name);
}
