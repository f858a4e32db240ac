#include "format/names.h"

const char *const ql_compressed_endings[] = {".gz", ".xz", ".zst", ".bz2", NULL};

size_t ql_name_compression(const char *file)
{
    for (const char *const *ending = ql_compressed_endings; *ending; ending++)
        if (g_str_has_suffix(file, *ending))
            return strlen(*ending);
    return 0;
}

static bool is_separator(char character)
{
    return character == '.' || character == '-' || character == '_';
}

static gint longest_first(gconstpointer a, gconstpointer b)
{
    return (gint)strlen(*(char *const *)b) - (gint)strlen(*(char *const *)a);
}

GPtrArray *ql_name_origins(const char *file)
{
    GPtrArray *origins = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(origins, g_strdup(file));
    g_autofree char *plain = g_strndup(file, strlen(file) - ql_name_compression(file));
    const char *extension = strrchr(plain, '.');
    for (int at = 1; file[0] && file[at]; at++) {
        if (!is_separator(file[at]))
            continue;
        g_ptr_array_add(origins, g_strndup(file, (gsize)at));
        /* logrotate's `extension` turns app.log into app.1.log. */
        if (extension && at < extension - plain && g_ascii_isdigit(file[at + 1]))
            g_ptr_array_add(origins, g_strdup_printf("%.*s%s", at, file, extension));
    }
    g_ptr_array_sort(origins, longest_first);
    return origins;
}

bool ql_name_fits(const char *file, const char *log)
{
    if (file[0] != log[0])
        return false;
    g_autoptr(GPtrArray) origins = ql_name_origins(file);
    return g_ptr_array_find_with_equal_func(origins, log, g_str_equal, NULL);
}
