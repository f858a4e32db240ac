#include "command.h"
#include "inventory.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

static void show_json(const QlInventory *inventory, const Totals *totals)
{
    json_object *object = json_object_new_object();
    put_text(object, "host", inventory->host);
    put_text(object, "installation", inventory->installation);
    put_flag(object, "live", inventory->live);
    put_flag(object, "running", inventory->running);
    put_count(object, "logs", inventory->logs->len);
    put_count(object, "chains", totals->chains);
    put_count(object, "open_chains", totals->open_chains);
    put_count(object, "entries", totals->entries);
    put_count(object, "bytes", totals->bytes);
    put_count(object, "pending_bytes", totals->pending);
    put_count(object, "volumes", inventory->volumes);
    put_count(object, "pruned_volumes", inventory->pruned_volumes);
    put_time(object, "first_time", inventory->first_time);
    put_time(object, "last_time", inventory->last_time);
    put_count(object, "evidence_bytes", inventory->evidence_bytes);
    json_object *streams = put_array(object, "streams");
    for (guint i = 0; i < inventory->streams->len; i++)
        append_text(streams, inventory->streams->pdata[i]);
    put_count(object, "enrolled", inventory->enrolled);
    print_json(stdout, object);
}

static void show_identity(const QlInventory *inventory, const char *dir)
{
    print_line(stdout, "%-14s%s", inventory->live ? "State:" : "Export:", dir);
    print_line(stdout, "Host:         %s", inventory->host ? inventory->host : "unknown");
    print_line(stdout, "Installation: %s",
               inventory->installation ? inventory->installation : "unknown");
    if (inventory->live)
        print_line(stdout, "Writer:       %s", inventory->running ? "running" : "not running");
}

static void show_contents(const QlInventory *inventory, const Totals *totals)
{
    print_line(stdout, "Logs:         %u, in %s (%" G_GUINT64_FORMAT " open)", inventory->logs->len,
               phrase_count(totals->chains, "chain", "chains").text, totals->open_chains);
    print_line(stdout, "Sealed:       %s, %s",
               phrase_count(totals->entries, "entry", "entries").text,
               phrase_size(totals->bytes).text);
    if (totals->pending > 0)
        print_line(stdout, "Pending:      %s", phrase_size(totals->pending).text);
    print_line(stdout, "Ledger:       %s (%" G_GUINT64_FORMAT " pruned), from %s to %s",
               phrase_count(inventory->volumes, "volume", "volumes").text,
               inventory->pruned_volumes, phrase_time(inventory->first_time).text,
               phrase_time(inventory->last_time).text);
    print_line(stdout, "Evidence:     %s", phrase_size(inventory->evidence_bytes).text);
}

static void show_streams(const QlInventory *inventory)
{
    for (guint i = 0; i < inventory->streams->len; i++)
        print_line(stdout, "Stream:       %s", (const char *)inventory->streams->pdata[i]);
    if (inventory->enrolled > 0)
        print_line(stdout, "Enrolled:     %s",
                   phrase_count(inventory->enrolled, "sender", "senders").text);
}

static int run(const Args *args, GError **error)
{
    g_autoptr(QlInventory) inventory = inventory_read(args, error);
    if (!inventory)
        return EXIT_ERROR;
    Totals totals = {0};
    for (guint i = 0; i < inventory->logs->len; i++)
        totals_add_log(&totals, inventory->logs->pdata[i]);
    if (args_has(args, "json")) {
        show_json(inventory, &totals);
    } else {
        show_identity(inventory, inventory_dir(args));
        show_contents(inventory, &totals);
        show_streams(inventory);
    }
    return EXIT_SUCCESS;
}

const Command status_command = {
    .name = "status",
    .summary = "sum up a state directory or an export",
    .usage = "[--state DIR | --evidence DIR] [--json]",
    .description =
        "Shows whether a writer runs, how much is sealed, and the size of the evidence.\n"
        "Uses no key, so none of it is proven.",
    .options = inventory_options,
    .run = run,
};
