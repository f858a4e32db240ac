/* The input is a file's name, a slash, and a log's name. Takes it if the first fits the second. */
#include "targets.h"

#include "format/names.h"
#include "input.h"

#include <limits.h>

#define NUMBER "([._-][0-9]|(?<![0-9._-])[0-9]{4})"
#define RARE_NUMBER "([._-][0-9]|[0-9]{2})[0-9._-]*"
#define ENDING "\\.(gz|xz|zstd?|bz2|lz4|lzma|lz|Z|lzo|br)"
#define WORD_END "([._-]|\\z)"

/* The pattern takes the log's name in two parts, at `cut`, and is matched against both names. */
static bool matches(const char *file, const char *log, size_t cut, const char *between,
                    const char *end)
{
    g_autofree char *pattern = g_strdup_printf(
        "\\A(?<start>[^/]{%zu})(?<rest>[^/]*)/\\k<start>%s\\k<rest>%s", cut, between, end);
    g_autofree char *names = g_strconcat(log, "/", file, NULL);
    return cut > 0 && g_regex_match_simple(pattern, names, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static bool has_number_before_extension(const char *file, const char *log)
{
    const char *dot = strrchr(log, '.');
    return dot && g_regex_match_simple("\\A\\.[^0-9._-]", dot, G_REGEX_RAW, 0) &&
           matches(file, log, (size_t)(dot - log), NUMBER ".*", WORD_END);
}

static bool has_rare_number_inside(const char *file, const char *log)
{
    for (size_t cut = 1; log[0] && log[cut] && log[cut - 1] == file[cut - 1]; cut++) {
        bool starts_word = strchr(".-_", log[cut])
                               ? g_ascii_isalpha(log[cut + 1])
                               : log[cut - 1] == '.' && g_ascii_isalpha(log[cut]);
        if (starts_word && matches(file, log, cut, RARE_NUMBER, WORD_END))
            return true;
    }
    return false;
}

/* The rule of the format's specification, as regular expressions. */
static QlNameFit expected_fit(const char *file, const char *log)
{
    size_t all = strlen(log);
    if (matches(file, log, all, "", "\\z"))
        return QL_NAME_OWN;
    if (matches(file, log, all, "", "(" NUMBER "|" ENDING WORD_END ")") ||
        has_number_before_extension(file, log))
        return QL_NAME_ROTATION;
    if (matches(file, log, all, "", "([._-]|[0-9]{2})") || has_rare_number_inside(file, log))
        return QL_NAME_SIBLING;
    return QL_NAME_UNRELATED;
}

static void check_origins(const char *file, const char *log)
{
    g_autoptr(GPtrArray) origins = ql_name_origins(file);
    g_assert_cmpstr(origins->pdata[0], ==, file);
    for (guint i = 0; i < origins->len; i++)
        g_assert_true(ql_name_fits(file, origins->pdata[i]));
    g_assert_cmpint(g_ptr_array_find_with_equal_func(origins, log, g_str_equal, NULL), ==,
                    ql_name_fits(file, log));
}

static void check_order(const char *a, const char *b)
{
    int forth = ql_name_compare_age(a, b);
    int back = ql_name_compare_age(b, a);
    g_assert_cmpint(forth<0, ==, back> 0);
    g_assert_cmpint(forth == 0, ==, g_str_equal(a, b));
}

bool fuzz_names(QlSpan input)
{
    g_autofree char *text = input_string(input);
    g_auto(GStrv) names = g_strsplit(text, "/", 3);
    if (g_strv_length(names) != 2 || !names[0][0] || strlen(names[0]) > NAME_MAX ||
        strlen(names[1]) > NAME_MAX)
        return false;
    QlNameFit fit = ql_name_fit(names[0], names[1]);
    g_assert_cmpint(fit, ==, expected_fit(names[0], names[1]));
    check_origins(names[0], names[1]);
    check_order(names[0], names[1]);
    return fit != QL_NAME_UNRELATED;
}
