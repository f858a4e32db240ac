#include "audit.h"
#include "command.h"
#include "entries.h"
#include "print.h"
#include "report.h"

static bool tells_of_a_gap(const QlFinding *note)
{
    static const char *const kinds[] = {"adopted", "not-covered", "later", NULL};
    return g_strv_contains(kinds, note->kind) || note->is_accepted;
}

/* Even under `intact`, the output can differ from what a reader of the files would expect. */
static void show_notes(const QlReport *report)
{
    for (guint i = 0; i < report->notes->len; i++) {
        const QlFinding *note = report->notes->pdata[i];
        const char *place = note->file ? note->file : note->log;
        if (tells_of_a_gap(note) && place)
            print_problem("note: left out of %s: %s", place, note->message);
        else if (g_str_equal(note->kind, "unusual-name"))
            print_problem("note: %s: %s", place, note->message);
        else if (tells_of_a_gap(note) || g_str_equal(note->kind, "edge"))
            print_problem("note: %s", note->message);
    }
}

static void show_report(const Args *args, const QlReport *report)
{
    g_autofree char *warning = audit_warning(args);
    if (args_has(args, "json")) {
        report_print_json(stderr, report, warning);
        return;
    }
    if (warning)
        print_problem("warning: %s", warning);
    show_notes(report);
    report_print_findings(stderr, report);
}

static int run(const Args *args, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(QlReport) report = audit_run(args, entries_printer(), &failure);
    /* A failed write stops the audit, so it is the cause of whatever that says. */
    if (!print_flush(error))
        return EXIT_ERROR;
    if (!report) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return EXIT_ERROR;
    }
    show_report(args, report);
    return (int)report->verdict;
}

static const Option options[] = {
    AUDIT_OPTIONS,
    {"until", "TIME", "print nothing that was sealed later"},
    {NULL},
};

const Command cat_command = {
    .name = "cat",
    .summary = "print the entries that verify",
    .usage = AUDIT_USAGE,
    .description =
        "Prints the verified entries as they came in, log by log, oldest first. Findings,\n"
        "or the --json report, go to standard error, and the exit code is the verdict.\n"
        "On a terminal, control characters are shown as \\xNN.\n"
        "\n"
        "--since and --until bound what is printed, by whole checkpoint intervals.\n"
        "Logs and evidence are chosen as for 'quicklog verify'.",
    .options = options,
    .takes_operands = true,
    .reports_on_stderr = true,
    .run = run,
};
