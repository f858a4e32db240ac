#include "time-options.h"

#include "fail.h"

#include <string.h>

static bool name_option(const char *name, GError **error)
{
    g_prefix_error(error, "--%s: ", name);
    return false;
}

bool option_time(const Args *args, const char *name, gint64 *time, GError **error)
{
    const char *text = args_value(args, name, NULL);
    return !text || ql_time_parse(text, time, error) || name_option(name, error);
}

bool option_duration(const Args *args, const char *name, gint64 *seconds, GError **error)
{
    const char *text = args_value(args, name, NULL);
    if (text && !ql_duration_parse(text, seconds, error))
        return name_option(name, error);
    return !text || *seconds > 0 || fail(error, QL_ERROR_USAGE, "--%s must be at least 1s", name);
}

/* A time holds no '=', but a glob may. */
bool option_window(const char *text, char **glob, gint64 *time, GError **error)
{
    const char *equals = strrchr(text, '=');
    if (equals == text)
        return fail(error, QL_ERROR_USAGE,
                    "--since '%s' has no pattern before its '='; give TIME or GLOB=TIME", text);
    if (!ql_time_parse(equals ? equals + 1 : text, time, error))
        return name_option("since", error);
    *glob = equals ? g_strndup(text, (gsize)(equals - text)) : NULL;
    return true;
}

bool option_until(const Args *args, gint64 *until, GError **error)
{
    if (!option_time(args, "until", until, error))
        return false;
    for (const char *const *text = args_values(args, "since"); *text; text++) {
        g_autofree char *glob = NULL;
        gint64 since;
        if (!option_window(*text, &glob, &since, error))
            return false;
        if (args_has(args, "until") && !glob && since > *until)
            return fail(error, QL_ERROR_USAGE, "--until is before --since; swap them");
    }
    return true;
}
