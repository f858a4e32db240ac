#include "command.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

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

static int run(const Args *args, GError **error)
{
    if (!args_require(args, "out", "a new or empty directory for the export", error))
        return EXIT_ERROR;
    const char *out = args_value(args, "out", NULL);
    const char *challenge = args_value(args, "challenge", NULL);
    g_autofree QlExported *exported =
        ql_state_export(args_value(args, "state", QL_DEFAULT_STATE_DIR), out, challenge,
                        args_operands(args), error);
    if (!exported)
        return EXIT_ERROR;
    if (args_has(args, "json"))
        show_json(exported, out, challenge);
    else
        show_text(exported, out);
    return EXIT_SUCCESS;
}

static const Option options[] = {
    {"out", "DIR", "where to write; must be new or empty"},
    {STATE_OPTION},
    {"challenge", "TEXT", "the auditor's text, to prove the snapshot fresh"},
    {JSON_OPTION},
    {NULL},
};

const Command export_command = {
    .name = "export",
    .summary = "copy the logs and their evidence for an auditor",
    .usage = "--out DIR [--state DIR] [OPTION...] [PATH...]",
    .description =
        "Writes a snapshot, and the logs cut at its heads, to a directory that holds no\n"
        "key. Writers may keep running. Each PATH is a further directory to search for\n"
        "rotated files, such as logrotate's olddir.",
    .options = options,
    .takes_operands = true,
    .run = run,
};
