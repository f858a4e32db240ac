/* Finds the subcommand, runs it, and reports its error. */
#include "command.h"
#include "fail.h"
#include "help.h"
#include "print.h"
#include "report.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const Command *const commands[] = {
    &init_command,  &seal_command,   &verify_command,  &cat_command,
    &watch_command, &export_command, &extract_command, &status_command,
    &tree_command,  &prune_command,  &key_command,     NULL,
};

/* Otherwise a key file or a log could get the number of a closed stderr, and our messages with it.
 * Each is opened the wrong way round, so that using it still fails. */
static bool fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
}

static const Command *find_command(const char *name, GError **error)
{
    for (const Command *const *command = commands; *command; command++)
        if (g_str_equal(name, (*command)->name))
            return *command;
    g_set_error(error, QL_ERROR, QL_ERROR_USAGE,
                name[0] == '-' ? "'%s' comes before any command; see 'quicklog --help'"
                               : "there is no command '%s'; see 'quicklog --help'",
                name);
    return NULL;
}

static bool check_operands(const Command *command, const Args *args, GError **error)
{
    const char *first = args_operands(args)[0];
    if (!first || command->takes_operands)
        return true;
    return fail(error, QL_ERROR_USAGE, "'%s' is not an option; usage: quicklog %s %s", first,
                command->name, command->usage);
}

static int run_command(const Command *command, const Args *args, GError **error)
{
    if (args_has(args, "help")) {
        help_print_command(command);
        return EXIT_SUCCESS;
    }
    if (!check_operands(command, args, error) || !ql_backend_name(error))
        return EXIT_ERROR;
    return command->run(args, error);
}

static int dispatch(int argc, char **argv, GError **error)
{
    const Command *command = find_command(argv[0], error);
    if (!command)
        return EXIT_ERROR;
    g_autoptr(Args) args = args_parse(command->options, argc, argv, error);
    int code = *error ? EXIT_ERROR : run_command(command, args, error);
    if (code != EXIT_ERROR || !args_has(args, "json"))
        return code;
    report_print_json_error(command->reports_on_stderr ? stderr : stdout, *error);
    if (command->reports_on_stderr)
        g_clear_error(error); /* stderr holds the one object and nothing else */
    return code;
}

static int show_help(const char *topic, GError **error)
{
    if (!topic) {
        help_print_overview(stdout, commands);
        return EXIT_SUCCESS;
    }
    const Command *command = find_command(topic, error);
    if (!command)
        return EXIT_ERROR;
    help_print_command(command);
    return EXIT_SUCCESS;
}

static int show_version(GError **error)
{
    const char *backend = ql_backend_name(error);
    if (!backend)
        return EXIT_ERROR;
    print_line(stdout, "quicklog %s (AES back end: %s)", ql_version(), backend);
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv, GError **error)
{
    if (argc < 2) {
        help_print_overview(stderr, commands);
        return EXIT_ERROR;
    }
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, argv[1]))
        return show_help(argv[2], error);
    if (g_str_equal(argv[1], "--version"))
        return show_version(error);
    return dispatch(argc - 1, argv + 1, error);
}

int main(int argc, char **argv)
{
    /* A file size limit is then a write error like any other. */
    if (!fill_standard_descriptors() || signal(SIGXFSZ, SIG_IGN) == SIG_ERR)
        return EXIT_ERROR;
    g_autoptr(GError) error = NULL;
    int code = run(argc, argv, &error);
    if (!print_flush(error ? NULL : &error))
        code = EXIT_ERROR;
    if (error)
        print_problem("%s", error->message);
    return code;
}
