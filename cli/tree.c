#include "command.h"
#include "inventory.h"
#include "print-json.h"
#include "print.h"

#include <stdlib.h>

static void describe_chain(json_object *object, const QlChainInfo *chain)
{
    put_text(object, "id", chain->id);
    put_text(object, "mode", ql_mode_name(chain->mode));
    put_text(object, "layout", ql_layout_name(chain->layout));
    put_text(object, "suite", chain->suite);
    put_text(object, "cipher", chain->cipher);
    put_count(object, "volume", chain->volume);
    put_count(object, "offset", chain->offset);
    put_time(object, "opened", chain->opened);
    put_time(object, "closed", chain->closed);
    put_text(object, "ending", chain->ending);
    put_count(object, "entries", chain->entries);
    put_count(object, "bytes", chain->bytes);
    put_count(object, "pending_bytes", chain->pending);
}

static void describe_log(json_object *object, const QlLogInfo *log)
{
    put_text(object, "name", log->name);
    json_object *chains = put_array(object, "chains");
    for (guint i = 0; i < log->chains->len; i++)
        describe_chain(append_object(chains), log->chains->pdata[i]);
}

static void show_json(const QlInventory *inventory)
{
    json_object *object = json_object_new_object();
    put_text(object, "host", inventory->host);
    put_text(object, "installation", inventory->installation);
    json_object *logs = put_array(object, "logs");
    for (guint i = 0; i < inventory->logs->len; i++)
        describe_log(append_object(logs), inventory->logs->pdata[i]);
    print_json(stdout, object);
}

/* The suite and the cipher are named only if they are not the defaults. */
static char *phrase_settings(const QlChainInfo *chain)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %s", ql_mode_name(chain->mode), ql_layout_name(chain->layout));
    if (!g_str_equal(chain->suite, "xmac"))
        g_string_append_printf(text, ", %s", chain->suite);
    if (!g_str_equal(chain->cipher, "none"))
        g_string_append_printf(text, ", %s", chain->cipher);
    return g_string_free(text, FALSE);
}

static void show_chain(const QlChainInfo *chain, const char *stem, bool last)
{
    g_autofree char *ending =
        chain->closed == QL_NO_TIME
            ? g_strdup_printf("(%s)", chain->ending)
            : g_strdup_printf("to %s (%s)", phrase_time(chain->closed).text, chain->ending);
    g_autofree char *settings = phrase_settings(chain);
    print_line(stdout, "%s%s %s  %s  %s  %s %s", stem, last ? "`--" : "|--", chain->id, settings,
               phrase_count(chain->entries, "entry", "entries").text,
               phrase_time(chain->opened).text, ending);
}

static void show_log(const QlLogInfo *log, bool last)
{
    Totals totals = {0};
    totals_add_log(&totals, log);
    print_line(stdout, "%s %s  %s, %s", last ? "`--" : "|--", log->name,
               phrase_count(totals.entries, "entry", "entries").text,
               phrase_size(totals.bytes).text);
    for (guint i = 0; i < log->chains->len; i++)
        show_chain(log->chains->pdata[i], last ? "    " : "|   ", i + 1 == log->chains->len);
}

static void show_text(const QlInventory *inventory)
{
    print_line(stdout, "%s  ledger of %s, %s", inventory->host ? inventory->host : "unknown host",
               phrase_count(inventory->volumes, "volume", "volumes").text,
               phrase_count(inventory->logs->len, "log", "logs").text);
    for (guint i = 0; i < inventory->logs->len; i++)
        show_log(inventory->logs->pdata[i], i + 1 == inventory->logs->len);
}

static int run(const Args *args, GError **error)
{
    g_autoptr(QlInventory) inventory = inventory_read(args, error);
    if (!inventory)
        return EXIT_ERROR;
    if (args_has(args, "json"))
        show_json(inventory);
    else
        show_text(inventory);
    return EXIT_SUCCESS;
}

const Command tree_command = {
    .name = "tree",
    .summary = "list each log and its chains",
    .usage = "[--state DIR | --evidence DIR] [--json]",
    .description = "Lists the logs in the ledger, and under each its chains, oldest first.\n"
                   "Uses no key, so none of it is proven.",
    .options = inventory_options,
    .run = run,
};
