#include "command.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

static void show_json(const QlPruned *pruned, gint64 before)
{
    json_object *object = json_object_new_object();
    put_time(object, "before", before);
    put_count(object, "volumes", pruned->volumes);
    put_count(object, "chains", pruned->chains);
    put_count(object, "bytes", pruned->bytes);
    put_count(object, "kept_volumes", pruned->kept);
    print_json(stdout, object);
}

static void show_text(const QlPruned *pruned, gint64 before)
{
    bool has_pruned = pruned->volumes > 0 || pruned->chains > 0;
    if (has_pruned)
        print_line(stdout, "Pruned %s and the evidence of %s, freeing %s.",
                   phrase_count(pruned->volumes, "ledger volume", "ledger volumes").text,
                   phrase_count(pruned->chains, "chain", "chains").text,
                   phrase_size(pruned->bytes).text);
    else if (pruned->kept == 0)
        print_line(stdout, "No evidence is old enough to prune.");
    if (pruned->kept > 0)
        print_line(stdout, "Kept %s, for files that are still on the disk or a daemon's last beat.",
                   phrase_count(pruned->kept, "old volume", "old volumes").text);
    if (has_pruned)
        print_line(stdout, "Audits now need --since %s, or later.", phrase_time(before).text);
    else if (pruned->kept > 0)
        print_line(stdout, "Nothing was pruned.");
}

static int run(const Args *args, GError **error)
{
    gint64 before;
    if (!args_require(args, "before", "the earliest time that audits must cover, such as 90d",
                      error) ||
        !ql_time_parse(args_value(args, "before", NULL), &before, error))
        return EXIT_ERROR;
    g_autofree QlPruned *pruned = ql_state_prune_searching(
        args_value(args, "state", QL_DEFAULT_STATE_DIR), before, args_operands(args), error);
    if (!pruned)
        return EXIT_ERROR;
    if (args_has(args, "json"))
        show_json(pruned, before);
    else
        show_text(pruned, before);
    return EXIT_SUCCESS;
}

static const Option options[] = {
    {"before", "TIME", "a date, an RFC 3339 time, or an age such as 90d"},
    {STATE_OPTION},
    {JSON_OPTION},
    {NULL},
};

const Command prune_command = {
    .name = "prune",
    .summary = "remove evidence that is too old to be needed",
    .usage = "--before TIME [--state DIR] [--json] [PATH...]",
    .description =
        "Removes the evidence that no audit with --since TIME, or later, needs. Older\n"
        "entries can then never be verified. The evidence of files that are still on the\n"
        "disk stays, and logs are not touched. Each PATH is a further directory to search\n"
        "for rotated files, such as logrotate's olddir.",
    .options = options,
    .takes_operands = true,
    .run = run,
};
