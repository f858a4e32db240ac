#include "args.h"

#include "fail.h"

#include <getopt.h>

/* What getopt_long() returns, given a leading "-:". Ours are FIRST_OPTION plus their index. */
enum { OPERAND = 1, NO_VALUE = ':', FIRST_OPTION = 256 };

struct Args {
    GHashTable *values; /* option name to GPtrArray of strings in argv */
    GPtrArray *operands;
    char **words;
};

static GPtrArray *list_new(void)
{
    return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}

static struct option *getopt_table(const Option *options)
{
    GArray *table = g_array_new(TRUE, TRUE, sizeof(struct option));
    for (int i = 0; options[i].name; i++) {
        struct option row = {options[i].name, options[i].value ? required_argument : no_argument,
                             NULL, FIRST_OPTION + i};
        g_array_append_val(table, row);
    }
    struct option help = {"help", no_argument, NULL, 'h'};
    g_array_append_val(table, help);
    return (struct option *)g_array_free(table, FALSE);
}

static void record(Args *args, const char *name, char *value)
{
    if (!args_has(args, name))
        g_hash_table_insert(args->values, (gpointer)name, list_new());
    if (value)
        g_ptr_array_add(g_hash_table_lookup(args->values, name), value);
}

/* Whoever types it means a standard stream, and would get a file of that name. */
static bool check_path(const char *path, GError **error)
{
    return !g_str_equal(path, "-") ||
           fail(error, QL_ERROR_USAGE,
                "'-' does not stand for standard input or output here; give a path (--key and "
                "--accept can read /dev/stdin)");
}

static bool takes_path(const Option *option)
{
    return g_str_equal(option->value, "FILE") || g_str_equal(option->value, "DIR");
}

/* An empty value is most often an unset shell variable, and must not select a default. */
static bool take_option(Args *args, const Option *option, char *value, GError **error)
{
    if (value && !*value)
        return fail(error, QL_ERROR_USAGE, "--%s is empty; give --%s %s", option->name,
                    option->name, option->value);
    if (value && !option->repeats && args_has(args, option->name))
        return fail(error, QL_ERROR_USAGE, "--%s is given twice; give it once", option->name);
    if (value && takes_path(option) && !check_path(value, error))
        return false;
    record(args, option->name, value);
    return true;
}

static bool take_operand(Args *args, char *operand, GError **error)
{
    if (!*operand)
        return fail(error, QL_ERROR_USAGE, "an argument is empty; give a path or leave it out");
    g_ptr_array_add(args->operands, operand);
    return check_path(operand, error);
}

static bool refuse_no_value(const Option *option, GError **error)
{
    return fail(error, QL_ERROR_USAGE, "--%s needs a value; give --%s %s", option->name,
                option->name, option->value);
}

static bool refuse_option(const Option *options, int code, char **argv, GError **error)
{
    if (optopt >= FIRST_OPTION) {
        const Option *option = &options[optopt - FIRST_OPTION];
        if (code == NO_VALUE)
            return refuse_no_value(option, error);
        return fail(error, QL_ERROR_USAGE, "--%s takes no value", option->name);
    }
    char letter[] = {'-', (char)optopt, '\0'};
    return fail(error, QL_ERROR_USAGE, "there is no option '%s'; see 'quicklog %s --help'",
                optopt && optopt != 'h' ? letter : argv[optind - 1], argv[0]);
}

/* getopt takes "--out --json" for an option and its value. "--out=--json" can still say that. */
static bool took_next_option(char **argv)
{
    return optarg && optarg == argv[optind - 1] && g_str_has_prefix(optarg, "--");
}

/* getopt takes the start of a name for the name. A script that relied on that would break, or mean
 * something else, once a release added an option. */
static bool check_spelled_out(const Option *option, char **argv, GError **error)
{
    const char *typed = argv[optind - (optarg && optarg == argv[optind - 1] ? 2 : 1)];
    int length = (int)strcspn(typed, "=");
    return (size_t)length == strlen("--") + strlen(option->name) ||
           fail(error, QL_ERROR_USAGE, "there is no option '%.*s'; write --%s in full", length,
                typed, option->name);
}

static bool take(Args *args, const Option *options, int code, char **argv, GError **error)
{
    if (code >= FIRST_OPTION && !check_spelled_out(&options[code - FIRST_OPTION], argv, error))
        return false;
    if (code >= FIRST_OPTION && took_next_option(argv)) {
        optind--;
        return refuse_no_value(&options[code - FIRST_OPTION], error);
    }
    if (code >= FIRST_OPTION)
        return take_option(args, &options[code - FIRST_OPTION], optarg, error);
    if (code == OPERAND)
        return take_operand(args, optarg, error);
    if (code != 'h')
        return refuse_option(options, code, argv, error);
    record(args, "help", NULL);
    return true;
}

Args *args_parse(const Option *options, int argc, char **argv, GError **error)
{
    Args *args = g_new(Args, 1);
    args->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    args->operands = list_new();
    args->words = argv;

    g_autofree struct option *table = getopt_table(options);
    for (int code; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;)
        if (!take(args, options, code, argv, error))
            error = NULL; /* keeps the first */
    for (int i = optind; i < argc; i++)
        if (!take_operand(args, argv[i], error))
            error = NULL;
    return args;
}

Args *args_with_operands(const Args *args, const GPtrArray *operands)
{
    Args *copy = g_memdup2(args, sizeof *args);
    g_hash_table_ref(copy->values);
    copy->operands = list_new();
    for (guint i = 0; i < operands->len; i++)
        g_ptr_array_add(copy->operands, operands->pdata[i]);
    return copy;
}

void args_free(Args *args)
{
    g_hash_table_unref(args->values);
    g_ptr_array_unref(args->operands);
    g_free(args);
}

bool args_has(const Args *args, const char *name)
{
    return g_hash_table_contains(args->values, name);
}

const char *const *args_values(const Args *args, const char *name)
{
    static const char *const none[] = {NULL};
    const GPtrArray *values = g_hash_table_lookup(args->values, name);
    return values ? (const char *const *)values->pdata : none;
}

const char *args_value(const Args *args, const char *name, const char *fallback)
{
    const char *value = args_values(args, name)[0];
    return value ? value : fallback;
}

const char *const *args_operands(const Args *args)
{
    return (const char *const *)args->operands->pdata;
}

const char *const *args_words(const Args *args)
{
    return (const char *const *)args->words;
}

bool args_require(const Args *args, const char *name, const char *purpose, GError **error)
{
    return args_has(args, name) ||
           fail(error, QL_ERROR_USAGE, "--%s is missing; give %s", name, purpose);
}

bool args_number(const Args *args, const char *name, gint64 *number, GError **error)
{
    const char *text = args_value(args, name, NULL);
    if (!text || g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, number, NULL))
        return true;
    return fail(error, QL_ERROR_USAGE, "--%s takes a whole number, in digits alone, not '%s'", name,
                text);
}
