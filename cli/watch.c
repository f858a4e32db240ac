#include "watch.h"

#include "audit.h"
#include "child.h"
#include "command.h"
#include "evidence.h"
#include "fail.h"
#include "print.h"
#include "streams.h"
#include "time-options.h"

#include <signal.h>

static void free_alert(gpointer event)
{
    json_object_put(event);
}

static void watch_clear(Watch *watch)
{
    g_clear_pointer(&watch->key, ql_key_free);
    g_clear_pointer(&watch->scratch, scratch_free);
    g_free(watch->anchor);
    g_strfreev(watch->pull);
    g_strfreev(watch->exec);
    g_hash_table_unref(watch->open_findings);
    g_hash_table_unref(watch->logs);
    g_queue_clear_full(&watch->alerts, free_alert);
    g_clear_error(&watch->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

static bool read_schedule(Watch *watch, gint64 *count, GError **error)
{
    const Args *args = watch->args;
    if (!option_duration(args, "interval", &watch->interval, error) ||
        !option_duration(args, "rescan", &watch->rescan, error) ||
        !option_duration(args, "timeout", &watch->timeout, error) ||
        !args_number(args, "count", count, error))
        return false;
    watch->interval = MIN(watch->interval, G_MAXINT);
    watch->rescan = MIN(
        args_has(args, "rescan") ? watch->rescan : MAX(watch->rescan, watch->interval), G_MAXINT);
    return *count > 0 || !args_has(args, "count") ||
           fail(error, QL_ERROR_USAGE,
                "--count must be at least 1; leave it out to watch for ever");
}

static bool check_source(const Args *args, GError **error)
{
    if (args_has(args, "challenge"))
        return fail(error, QL_ERROR_USAGE,
                    "one challenge proves only one look fresh; leave it out, since --pull makes a "
                    "new one each time");
    if (args_has(args, "pull"))
        return !(args_has(args, "evidence") || args_has(args, "stream")) ||
               fail(error, QL_ERROR_USAGE, "give only one of --pull, --evidence and --stream");
    if (args_has(args, "stream"))
        return (args_operands(args)[0] && !args_has(args, "evidence") &&
                !args_has(args, "anchor") && !args_has(args, "max-age") &&
                !args_has(args, "log")) ||
               fail(error, QL_ERROR_USAGE,
                    "--stream needs a collector's files, and takes no --evidence, --anchor, "
                    "--max-age or --log");
    if (g_str_equal(args_value(args, "evidence", ""), "-"))
        return fail(error, QL_ERROR_USAGE,
                    "standard input can be read only once; give the command as --pull");
    if (args_operands(args)[0] && !args_has(args, "evidence"))
        return fail(error, QL_ERROR_USAGE,
                    "the key alone never proves a log intact; give --pull, --evidence or --stream");
    return audit_check_evidence(args, error);
}

/* With no --anchor, the looks of one watch still remember each other. */
static char *anchor_for(const Watch *watch)
{
    if (args_has(watch->args, "anchor") || args_has(watch->args, "stream") ||
        ql_key_chain(watch->key))
        return g_strdup(args_value(watch->args, "anchor", NULL));
    return scratch_vacate(watch->scratch, "anchor");
}

/* A mistake in the options ends the watch now. What goes wrong later does not. */
static bool prepare(Watch *watch, GError **error)
{
    const Args *args = watch->args;
    guint64 max_size;
    if (!check_source(args, error) || !evidence_max_size(args, &max_size, error) ||
        !child_parse(args, "pull", &watch->pull, error) ||
        !child_parse(args, "exec", &watch->exec, error))
        return false;
    watch->scratch = scratch_new(error);
    watch->key = watch->scratch ? audit_key(args, error) : NULL;
    g_autoptr(QlAudit) trial = watch->key ? audit_new(args, watch->key, QL_NO_TIME, error) : NULL;
    if (!trial || !streams_configure(trial, args, error))
        return false;
    watch->anchor = anchor_for(watch);
    return true;
}

static void tell_start(const Watch *watch)
{
    bool is_harmless = watch->pull || g_str_equal(ql_key_kind(watch->key), "public");
    g_autofree char *warning = is_harmless ? NULL : audit_warning(watch->args);
    if (warning)
        print_problem("warning: %s", warning);
    json_object *event = watch_event_new(watch, "start");
    put_count(event, "interval", (guint64)watch->interval);
    put_count(event, "rescan", (guint64)watch->rescan);
    put_text(event, "warning", warning);
    print_json(stdout, event);
}

static int run(const Args *args, GError **error)
{
    g_auto(Watch) watch = {args,
                           .interval = 60,
                           .rescan = 3600,
                           .timeout = 600,
                           .open_findings = watch_open_findings_new(),
                           .logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    gint64 count = 0;
    if (!read_schedule(&watch, &count, error) || !prepare(&watch, error) ||
        !watch_check_metrics(&watch, error))
        return EXIT_ERROR;
    /* The caller may have left children to be reaped unseen. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    tell_start(&watch);
    return print_flush(error) ? watch_loop(&watch, (guint64)count, error) : EXIT_ERROR;
}

static const Option options[] = {
    AUDIT_OPTIONS,
    STREAM_OPTIONS,
    {"pull", "COMMAND", "prints an export, such as 'ssh web1 quicklog export'"},
    {"interval", "AGE", "between looks at the recent chains [1m]"},
    {"rescan", "AGE", "between looks at everything [1h]"},
    {"exec", "COMMAND", "run for each new finding, which is its standard input"},
    {"metrics", "FILE", "write Prometheus metrics after each look"},
    {"timeout", "AGE", "end a command that takes longer [10m]"},
    {"count", "N", "stop after N looks, with the verdict as exit code"},
    {NULL},
};

const Command watch_command = {
    .name = "watch",
    .summary = "verify again and again, and raise the alarm",
    .usage = "--key FILE [--pull COMMAND | --evidence DIR | --stream] [OPTION...] [PATH...]",
    .description =
        "Verifies as logs grow and rotate, and prints JSON lines: one for each look, and\n"
        "one for each finding when it appears. An edit to old lines is found by the next\n"
        "rescan. Commands are split into words, and run with no shell. --pull's gets\n"
        "a new --challenge each time, and --since for a look at the recent chains.\n"
        "\n"
        "Logs and evidence are otherwise chosen as for 'quicklog verify'.",
    .options = options,
    .takes_operands = true,
    .run = run,
};
