/* Times as people type and read them. */
#include "format/clock.h"

#include "format/text.h"

#define DATE "(\\d{4}-\\d\\d-\\d\\d)"
#define CLOCK "(?:T| +)(\\d\\d:\\d\\d)(:\\d\\d(?:[.,]\\d+)?)?"

/* The whole text and then each group, or NULL. */
static GStrv match(const char *pattern, const char *text)
{
    g_autofree char *whole = g_strdup_printf("^(?:%s)\\z", pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    return g_regex_match(regex, text, 0, &info) ? g_match_info_fetch_all(info) : NULL;
}

static bool matches(const char *pattern, const char *text)
{
    g_auto(GStrv) groups = match(pattern, text);
    return groups != NULL;
}

static bool parse_duration(const char *text, gint64 *seconds)
{
    static const struct {
        const char *spellings;
        gint64 seconds;
    } units[] = {
        {"s|secs?|seconds?", 1},     {"m|mins?|minutes?", 60},         {"h|hrs?|hours?", 3600},
        {"d|days?", QL_DAY_SECONDS}, {"w|weeks?", 7 * QL_DAY_SECONDS},
    };
    g_auto(GStrv) parts = match("(\\d{1,9}) ?([a-z]+)", text);
    for (size_t i = 0; parts && i < G_N_ELEMENTS(units); i++)
        if (matches(units[i].spellings, parts[2])) {
            *seconds = g_ascii_strtoll(parts[1], NULL, 10) * units[i].seconds;
            return true;
        }
    return false;
}

static bool parse_age(const char *text, gint64 *time)
{
    g_autofree char *length =
        g_strndup(text, strlen(text) - (g_str_has_suffix(text, " ago") ? strlen(" ago") : 0));
    gint64 age = 0;
    if (!g_str_equal(text, "now") && !parse_duration(length, &age))
        return false;
    *time = MAX(ql_clock_now() - age, 0);
    return true;
}

/* In the form that GLib reads, or NULL. */
static char *spell_moment(const char *text)
{
    g_autofree char *upper = g_ascii_strup(text, -1);
    if (matches(DATE, upper))
        return g_strconcat(upper, "T00:00:00Z", NULL);
    g_auto(GStrv) parts = match(DATE CLOCK " *(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)", upper);
    if (parts)
        return g_strconcat(parts[1], "T", parts[2], parts[3][0] ? parts[3] : ":00",
                           g_ascii_isalpha(parts[4][0]) ? "Z" : parts[4], NULL);
    return matches(DATE "[T ](?s).*", upper) ? g_steal_pointer(&upper) : NULL;
}

static bool parse_moment(const char *text, gint64 *time)
{
    g_autofree char *full = spell_moment(text);
    g_autoptr(GDateTime) moment = full ? g_date_time_new_from_iso8601(full, NULL) : NULL;
    if (moment)
        *time = g_date_time_to_unix(moment);
    return moment != NULL;
}

typedef struct {
    const char *pattern, *fault;
} Mistake;

static const Mistake length_mistakes[] = {
    {"\\d+", "is ambiguous: it has no unit"},
    {"\\d+ ?M", "is ambiguous: M could be minutes or months"},
    {"(?i)\\d+ ?(mo|mons?|months?|y|yrs?|years?)( ago)?",
     "is ambiguous: months and years differ in length"},
    {NULL},
};

static const Mistake moment_mistakes[] = {
    {"(?i)" DATE CLOCK, "is ambiguous: it has no time zone"},
    {"(?i)" DATE CLOCK " *(?!Z\\z|UTC|GMT)[A-Z]+",
     "is ambiguous: only UTC, Z or an offset names one time zone"},
    {"\\d\\d?[./-]\\d\\d?([./-]\\d+)?( .*)?", "is ambiguous: the day or the month could be first"},
    {"\\d\\d?:\\d\\d(:\\d\\d)?", "is ambiguous: it has no date and no time zone"},
    {"(?i)today|yesterday", "is ambiguous: when it begins depends on the time zone"},
    {DATE, "is not in the calendar"},
    {NULL},
};

static const char *fault_in(const Mistake *mistakes, const char *text, const char *otherwise)
{
    while (mistakes->pattern && !matches(mistakes->pattern, text))
        mistakes++;
    return mistakes->pattern ? mistakes->fault : otherwise;
}

gboolean ql_duration_parse(const char *text, gint64 *seconds, GError **error)
{
    return parse_duration(text, seconds) ||
           ql_fail(error, QL_ERROR_USAGE,
                   "'%s' %s; give a number and its unit (45s, 30m, 12h, 28d, 4w)", text,
                   fault_in(length_mistakes, text, "is not a length of time"));
}

gboolean ql_time_parse(const char *text, gint64 *time, GError **error)
{
    if (parse_age(text, time) || parse_moment(text, time))
        return TRUE;
    return ql_fail(
        error, QL_ERROR_USAGE,
        "'%s' %s; give a date (2026-12-01), an RFC 3339 time with its zone "
        "(2026-12-01T08:00:00Z), or an age (28d, 12h, 30m)",
        text, fault_in(length_mistakes, text, fault_in(moment_mistakes, text, "is not a time")));
}

char *ql_time_format(gint64 time)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(CLAMP(time, 0, QL_TIME_MAX));
    int fields[] = {0,
                    0,
                    0,
                    g_date_time_get_hour(moment),
                    g_date_time_get_minute(moment),
                    g_date_time_get_second(moment)};
    g_date_time_get_ymd(moment, &fields[0], &fields[1], &fields[2]);
    /* A fleet's report has thousands, and GLib's format takes a microsecond for each. */
    char text[] = "0000-00-00T00:00:00Z";
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        for (size_t at = strlen("0000") + strlen("-00") * i; fields[i] > 0; fields[i] /= 10)
            text[--at] = (char)('0' + fields[i] % 10);
    return g_strdup(text);
}
