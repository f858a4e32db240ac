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
    print_json(stdout, object);
}

static void show_text(const QlPruned *pruned, gint64 before)
{
    if (pruned->volumes == 0 && pruned->chains == 0) {
        print_line(stdout, "No evidence is old enough to prune.");
        return;
    }
    print_line(stdout, "Pruned %s and the tags of %s, freeing %s.",
               phrase_count(pruned->volumes, "ledger volume", "ledger volumes").text,
               phrase_count(pruned->chains, "chain", "chains").text,
               phrase_size(pruned->bytes).text);
    print_line(stdout, "Audits now need --since %s, or later.", phrase_time(before).text);
}

static int run(const Args *args, GError **error)
{
    gint64 before;
    if (!args_require(args, "before", "the earliest time that audits must cover, such as 90d",
                      error) ||
        !ql_time_parse(args_value(args, "before", NULL), &before, error))
        return EXIT_ERROR;
    g_autofree QlPruned *pruned =
        ql_state_prune(args_value(args, "state", QL_DEFAULT_STATE_DIR), before, error);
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
    .usage = "--before TIME [--state DIR] [--json]",
    .description = "Removes the evidence that no audit with --since TIME, or later, needs. Older\n"
                   "entries can then never be verified. Logs are not touched.",
    .options = options,
    .run = run,
};
