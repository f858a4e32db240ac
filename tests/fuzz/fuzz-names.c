/* The input is a file's name, a slash, and a log's name. Takes it if the first fits the second. */
#include "targets.h"

#include "format/names.h"
#include "input.h"

#include <limits.h>

static bool is_extended(const char *file, const char *log, size_t length)
{
    return length > 0 && strncmp(file, log, length) == 0 && file[length] != '\0' &&
           strchr(".-_", file[length]);
}

/* The rule of docs/spec/format.md, from the log's side. */
static bool should_fit(const char *file, const char *log)
{
    if (g_str_equal(file, log) || is_extended(file, log, strlen(log)))
        return true;
    const char *extension = strrchr(log, '.');
    g_autofree char *plain = g_strndup(file, strlen(file) - ql_name_compression(file));
    return extension && is_extended(plain, log, (size_t)(extension - log)) &&
           g_ascii_isdigit(plain[extension - log + 1]) && g_str_has_suffix(plain, extension) &&
           strrchr(plain, '.') > plain + (extension - log);
}

static void check_origins(const char *file)
{
    g_autoptr(GPtrArray) origins = ql_name_origins(file);
    g_assert_cmpstr(origins->pdata[0], ==, file);
    for (guint i = 1; i < origins->len; i++) {
        g_assert_cmpuint(strlen(origins->pdata[i]), <=, strlen(origins->pdata[i - 1]));
        g_assert_true(should_fit(file, origins->pdata[i]));
    }
}

bool fuzz_names(QlSpan input)
{
    g_autofree char *text = input_string(input);
    g_auto(GStrv) names = g_strsplit(text, "/", 3);
    if (g_strv_length(names) != 2 || strlen(names[0]) > NAME_MAX)
        return false;
    check_origins(names[0]);
    bool fits = ql_name_fits(names[0], names[1]);
    g_assert_cmpint(fits, ==, should_fit(names[0], names[1]));
    return fits;
}
