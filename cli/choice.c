#include "choice.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name;   /* as it was given */
    char *ending; /* of the paths that it stands for */
    guint64 first, last;
    guint64 next;         /* the first of its lines that has not been offered */
    char *file, *another; /* that it has been found to name */
} Range;

struct Choice {
    GArray *ranges;
    const char *const *texts;
};

static void clear_range(gpointer data)
{
    Range *range = data;
    g_free(range->name);
    g_free(range->ending);
    g_free(range->file);
    g_free(range->another);
}

static char *ending_of(const char *name)
{
    char *real = strchr(name, '/') ? realpath(name, NULL) : NULL;
    char *ending = real ? g_strdup(real) : g_build_filename("/", name, NULL);
    free(real);
    return ending;
}

static bool add_range(Choice *choice, const char *name, const char *numbers)
{
    g_auto(GStrv) ends = g_strsplit(numbers, "-", 2);
    Range range = {0};
    if (!ends[0] || !g_ascii_string_to_unsigned(ends[0], 10, 1, G_MAXINT64, &range.first, NULL) ||
        !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, range.first, G_MAXINT64, &range.last,
                                    NULL))
        return false;
    range.name = g_strdup(name);
    range.ending = ending_of(name);
    range.next = range.first;
    g_array_append_val(choice->ranges, range);
    return true;
}

static bool add_ranges(Choice *choice, const char *text)
{
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !colon[1])
        return false;
    g_autofree char *name = g_strndup(text, (gsize)(colon - text));
    g_auto(GStrv) parts = g_strsplit(colon + 1, ",", -1);
    for (char **part = parts; *part; part++)
        if (!add_range(choice, name, *part))
            return false;
    return true;
}

static bool read_options(Choice *choice, const Args *args, GError **error)
{
    for (const char *const *text = args_values(args, "lines"); *text; text++)
        if (!add_ranges(choice, *text))
            return fail(error, QL_ERROR_USAGE,
                        "'%s' names no lines; give a file and numbers, as in auth.log:7,12-15",
                        *text);
    if (g_strv_contains(choice->texts, ""))
        return fail(error, QL_ERROR_USAGE,
                    "an empty --match would show every line; give some text");
    return choice->ranges->len > 0 || choice->texts[0] ||
           fail(error, QL_ERROR_USAGE,
                "choose entries with --lines or --match, or give an extract to --check");
}

Choice *choice_new(const Args *args, GError **error)
{
    g_autoptr(Choice) choice = g_new(Choice, 1);
    *choice = (Choice){g_array_new(FALSE, FALSE, sizeof(Range)), args_values(args, "match")};
    g_array_set_clear_func(choice->ranges, clear_range);
    return read_options(choice, args, error) ? g_steal_pointer(&choice) : NULL;
}

void choice_free(Choice *choice)
{
    g_array_unref(choice->ranges);
    g_free(choice);
}

static bool range_takes(Range *range, const char *file, guint64 line)
{
    if (!file || !g_str_has_suffix(file, range->ending))
        return false;
    if (!range->file)
        range->file = g_strdup(file);
    else if (!range->another && !g_str_equal(file, range->file))
        range->another = g_strdup(file);
    if (line < range->first || line > range->last)
        return false;
    if (line == range->first || line == range->next)
        range->next = line + 1;
    return true;
}

gboolean choice_takes(const char *file, guint64 line, const char *text, gsize length, gpointer data)
{
    Choice *choice = data;
    bool is_taken = false;
    for (guint i = 0; i < choice->ranges->len; i++)
        is_taken |= range_takes(&g_array_index(choice->ranges, Range, i), file, line);
    for (const char *const *wanted = choice->texts; *wanted && !is_taken; wanted++)
        is_taken = memmem(text, length, *wanted, strlen(*wanted)) != NULL;
    return is_taken;
}

bool choice_check(const Choice *choice, GError **error)
{
    for (guint i = 0; i < choice->ranges->len; i++) {
        const Range *range = &g_array_index(choice->ranges, Range, i);
        if (range->another)
            return fail(error, QL_ERROR_USAGE, "%s could be %s or %s; give more of its path",
                        range->name, range->file, range->another);
        if (range->next <= range->last)
            return fail(error, QL_ERROR_USAGE,
                        "%s has no line %" G_GUINT64_FORMAT " in an interval that verifies; check "
                        "the name and the number, and see 'quicklog verify'",
                        range->name, range->next);
    }
    return true;
}
