/* Times as people type and read them. */
#include "format/clock.h"

#include "format/text.h"

static bool parse_age(const char *text, gint64 *time)
{
    static const char units[] = "smhdw";
    static const gint64 seconds[] = {1, 60, 3600, QL_DAY_SECONDS, 7 * QL_DAY_SECONDS};
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 9 || strlen(text) != digits + 1 || !strchr(units, text[digits]))
        return false;
    gint64 age = g_ascii_strtoll(text, NULL, 10) * seconds[strchr(units, text[digits]) - units];
    *time = MAX(ql_clock_now() - age, 0);
    return true;
}

static bool parse_moment(const char *text, gint64 *time)
{
    bool is_date = g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d\\z", text, 0, 0);
    g_autofree char *full =
        is_date ? g_strconcat(text, "T00:00:00Z", NULL) : g_ascii_strup(text, -1);
    if (!g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d[T ]", full, 0, 0))
        return false;
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(full, NULL);
    if (moment)
        *time = g_date_time_to_unix(moment);
    return moment != NULL;
}

gboolean ql_time_parse(const char *text, gint64 *time, GError **error)
{
    if (parse_age(text, time) || parse_moment(text, time))
        return TRUE;
    return ql_fail(error, QL_ERROR_USAGE,
                   "'%s' is not a time; give a date (2026-12-01), an RFC 3339 time with its zone "
                   "(2026-12-01T08:00:00Z), or an age (28d, 12h, 30m)",
                   text);
}

char *ql_time_format(gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(CLAMP(time, 0, QL_TIME_MAX));
    return g_date_time_format(moment, "%Y-%m-%dT%H:%M:%SZ");
}
