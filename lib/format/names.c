#include "format/names.h"

#define DIGITS "0123456789"
#define SEPARATORS ".-_"
#define DATE_DIGITS 4

static const char *const endings[] = {".gz",   ".xz", ".zst", ".bz2", ".zstd", ".lz4",
                                      ".lzma", ".lz", ".Z",   ".lzo", ".br",   NULL};

size_t ql_name_compression(const char *file)
{
    for (const char *const *ending = endings; *ending; ending++)
        if (g_str_has_suffix(file, *ending))
            return strlen(*ending);
    return 0;
}

static bool is_separator(char character)
{
    return character == '.' || character == '-' || character == '_';
}

static bool ends_word(char character)
{
    return character == '\0' || is_separator(character);
}

static bool starts_with_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && ends_word(text[length]);
}

static bool starts_with_ending(const char *text)
{
    for (const char *const *ending = endings; *ending; ending++)
        if (starts_with_word(text, *ending))
            return true;
    return false;
}

/* Whether a rotation's number or date starts at `at`, which is past the start of a name. */
static bool starts_number(const char *at)
{
    if (is_separator(at[0]))
        return g_ascii_isdigit(at[1]);
    return strspn(at, DIGITS) >= DATE_DIGITS && !g_ascii_isdigit(at[-1]) && !is_separator(at[-1]);
}

/* Where the file's name goes on after the first `length` characters of the log's, or NULL. */
static const char *after(const char *file, const char *log, size_t length)
{
    return length > 0 && strncmp(file, log, length) == 0 ? file + length : NULL;
}

/* logrotate's `extension` turns app.log into app.1.log. */
static bool has_number_before_extension(const char *file, const char *log)
{
    const char *extension = strrchr(log, '.');
    if (!extension || ends_word(extension[1]) || g_ascii_isdigit(extension[1]))
        return false;
    const char *number = after(file, log, (size_t)(extension - log));
    if (!number || !starts_number(number))
        return false;
    for (const char *dot = number; (dot = strchr(dot + 1, '.'));)
        if (starts_with_word(dot, extension))
            return true;
    return false;
}

static QlNameFit usual_fit(const char *file, const char *log)
{
    const char *rest = after(file, log, strlen(log));
    if (rest && *rest == '\0')
        return QL_NAME_OWN;
    if ((rest && (starts_number(rest) || starts_with_ending(rest))) ||
        has_number_before_extension(file, log))
        return QL_NAME_ROTATION;
    return rest && is_separator(*rest) ? QL_NAME_SIBLING : QL_NAME_UNRELATED;
}

/* The length of the digits and separators at `at`, if they can be a number or a date; or else 0. */
static size_t rare_number_length(const char *at)
{
    bool is_number = is_separator(at[0]) ? g_ascii_isdigit(at[1]) : strspn(at, DIGITS) >= 2;
    return is_number ? strspn(at, DIGITS SEPARATORS) : 0;
}

/* `dateformat %V` gives app.log52, `extension log` gives app..1log, and `extension .access.log`
 * gives site.1.access.log. */
static bool has_rare_fit(const char *file, const char *log)
{
    for (size_t at = 1; log[at - 1] && log[at - 1] == file[at - 1]; at++) {
        size_t length = rare_number_length(file + at);
        bool has_separator = is_separator(log[at]);
        if (length == 0)
            continue;
        if (log[at] == '\0' ||
            ((has_separator || log[at - 1] == '.') && g_ascii_isalpha(log[at + has_separator]) &&
             starts_with_word(file + at + length - has_separator, log + at)))
            return true;
    }
    return false;
}

QlNameFit ql_name_fit(const char *file, const char *log)
{
    QlNameFit fit = usual_fit(file, log);
    return fit == QL_NAME_UNRELATED && has_rare_fit(file, log) ? QL_NAME_SIBLING : fit;
}

bool ql_name_fits(const char *file, const char *log)
{
    return ql_name_fit(file, log) != QL_NAME_UNRELATED;
}

/* Adds the file's first `length` characters, followed by each start of `extension` that ends with a
 * word and is at most `most` long. */
static void add_extended(GHashTable *names, const char *file, size_t length, const char *extension,
                         size_t most)
{
    for (size_t end = 1; end <= most; end++)
        if (ends_word(extension[end]))
            g_hash_table_add(names,
                             g_strdup_printf("%.*s%.*s", (int)length, file, (int)end, extension));
}

/* Adds the names that give `file` when something is put in at `at`, and some that do not. */
static void add_candidates(GHashTable *names, const char *file, size_t at)
{
    size_t length = rare_number_length(file + at);
    if (length > 0 || is_separator(file[at]))
        g_hash_table_add(names, g_strndup(file, at));
    if (length == 0)
        return;
    const char *word = file + at + length;
    if (is_separator(word[-1]))
        add_extended(names, file, at, word - 1, strlen(word - 1));
    if (file[at - 1] == '.')
        add_extended(names, file, at, word, strlen(word));
    for (const char *dot = word - 1; starts_number(file + at) && (dot = strchr(dot + 1, '.'));)
        add_extended(names, file, at, dot, 1 + strcspn(dot + 1, "."));
}

static gint longest_first(gconstpointer a, gconstpointer b)
{
    const char *left = *(char *const *)a;
    const char *right = *(char *const *)b;
    gint difference = (gint)strlen(right) - (gint)strlen(left);
    return difference != 0 ? difference : strcmp(left, right);
}

GPtrArray *ql_name_origins(const char *file)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t at = 1; file[0] && file[at]; at++)
        add_candidates(names, file, at);
    GPtrArray *usual = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *rare = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(usual, g_strdup(file));
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        if (usual_fit(file, name) != QL_NAME_UNRELATED)
            g_ptr_array_add(usual, g_strdup(name));
        else if (has_rare_fit(file, name))
            g_ptr_array_add(rare, g_strdup(name));
    g_ptr_array_sort(usual, longest_first);
    g_ptr_array_sort(rare, longest_first);
    g_ptr_array_extend_and_steal(usual, rare);
    return usual;
}

bool ql_name_is_dated(const char *folder)
{
    for (const char *at = folder; *at; at++)
        if (strspn(at, DIGITS) >= DATE_DIGITS)
            return true;
    return folder[strspn(folder, DIGITS)] == '\0';
}

/* app.log.1500 is a number, and app.log.2026-12-29 a date. */
static bool starts_date(const char *path, const char *digits)
{
    size_t count = strspn(digits, DIGITS);
    bool goes_on = digits[count] != '\0' && g_ascii_isdigit(digits[count + 1]);
    bool follows_dot = digits > path && digits[-1] == '.';
    return count >= DATE_DIGITS && (count >= 6 || goes_on || !follows_dot);
}

/* Takes in the two-digit parts that follow, as in 2026-12-29. Returns where the date ends. */
static const char *append_date(GString *key, const char *at)
{
    g_string_append_c(key, 'A');
    for (;; at++) {
        size_t count = strspn(at, DIGITS);
        g_string_append_len(key, at, (gssize)count);
        at += count;
        if (*at == '\0' || strspn(at + 1, DIGITS) != 2)
            break;
    }
    g_string_append_c(key, ' ');
    return at;
}

/* A text that sorts the oldest first: earlier dates, then higher numbers, then names without. */
static char *age_key(const char *path)
{
    GString *key = g_string_new(NULL);
    const char *base = ql_name_base(path);
    for (const char *at = path; (at = strpbrk(at, DIGITS));) {
        if (starts_date(path, at)) {
            at = append_date(key, at);
            continue;
        }
        if (at >= base)
            g_string_append_printf(key, "B%020" G_GUINT64_FORMAT,
                                   G_MAXUINT64 - g_ascii_strtoull(at, NULL, 10));
        at += strspn(at, DIGITS);
    }
    return g_string_free(g_string_append_c(key, 'C'), FALSE);
}

int ql_name_compare_age(const char *a, const char *b)
{
    g_autofree char *left = age_key(a);
    g_autofree char *right = age_key(b);
    int order = strcmp(left, right);
    return order != 0 ? order : strcmp(a, b);
}
