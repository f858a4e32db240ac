#include "command.h"
#include "fail.h"
#include "print-json.h"
#include "print.h"
#include "time-options.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void show_json(const QlExported *exported, const char *out, const char *challenge)
{
    json_object *object = json_object_new_object();
    put_text(object, "out", out);
    put_time(object, "time", exported->time);
    put_text(object, "challenge", challenge);
    put_count(object, "logs", exported->logs);
    put_count(object, "files", exported->files);
    put_count(object, "bytes", exported->bytes);
    print_json(stdout, object);
}

static void show_text(const QlExported *exported, const char *out)
{
    print_line(
        stdout, "Exported the snapshot of %s to %s: %s in %s, %s.",
        phrase_time(exported->time).text, out, phrase_count(exported->logs, "log", "logs").text,
        phrase_count(exported->files, "file", "files").text, phrase_size(exported->bytes).text);
}

static bool configure(QlExport *request, const Args *args, GError **error)
{
    ql_export_set_challenge(request, args_value(args, "challenge", NULL));
    for (const char *const *dir = args_operands(args); *dir; dir++)
        ql_export_add_search_dir(request, *dir);
    for (const char *const *glob = args_values(args, "log"); *glob; glob++)
        ql_export_add_log(request, *glob);
    for (const char *const *since = args_values(args, "since"); *since; since++) {
        g_autofree char *glob = NULL;
        gint64 time;
        if (!option_window(*since, &glob, &time, error))
            return false;
        ql_export_add_since(request, glob, time);
    }
    return true;
}

/* Sets standard output aside for the stream, so that all that is printed goes to standard error. */
static bool take_stdout(int *stream, GError **error)
{
    if (isatty(STDOUT_FILENO))
        return fail(error, QL_ERROR_USAGE,
                    "a tar stream is not for a terminal; redirect it (and run ssh without -t), or "
                    "give --out DIR");
    *stream = dup(STDOUT_FILENO);
    return (*stream >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) ||
           fail(error, QL_ERROR_IO, "cannot write to standard output: %s", g_strerror(errno));
}

static bool check_dir_name(const char *out, GError **error)
{
    return !g_str_has_suffix(out, ".tar") ||
           fail(error, QL_ERROR_USAGE,
                "--out makes a directory; for a tar, leave it out and end the command with '> %s'",
                out);
}

static int run(const Args *args, GError **error)
{
    const char *out = args_value(args, "out", "-");
    bool is_stream = g_str_equal(out, "-");
    int stream = -1;
    g_autoptr(QlExport) request = ql_export_new(args_value(args, "state", QL_DEFAULT_STATE_DIR));
    if (!(is_stream ? take_stdout(&stream, error) : check_dir_name(out, error)) ||
        !configure(request, args, error))
        return EXIT_ERROR;
    g_autofree QlExported *exported = is_stream ? ql_export_to_tar(request, stream, error)
                                                : ql_export_to_dir(request, out, error);
    if (!exported)
        return EXIT_ERROR;
    if (args_has(args, "json"))
        show_json(exported, out, args_value(args, "challenge", NULL));
    else if (!is_stream || isatty(STDERR_FILENO))
        show_text(exported, is_stream ? "standard output" : out);
    return EXIT_SUCCESS;
}

static const Option options[] = {
    {"out", "DIR|-", "a new or empty directory [a tar on standard output]"},
    {STATE_OPTION},
    {"challenge", "TEXT", "the auditor's text, to prove the snapshot fresh"},
    {"log", "GLOB", "only the logs that match; may be repeated", .repeats = true},
    {"since", "[GLOB=]TIME", "only what an audit from TIME on needs; may be repeated",
     .repeats = true},
    {JSON_OPTION},
    {NULL},
};

const Command export_command = {
    .name = "export",
    .summary = "copy the logs and their evidence for an auditor",
    .usage = "[--out DIR] [--state DIR] [OPTION...] [PATH...]",
    .description =
        "Writes a snapshot, and the logs cut at its heads, as a tar stream or to a\n"
        "directory. It holds no key, and writers may keep running. Each PATH is a further\n"
        "directory to search for rotated files, such as logrotate's olddir.\n"
        "\n"
        "Verify a narrowed export with the same --log and --since.",
    .options = options,
    .takes_operands = true,
    .run = run,
};
