#include "audit.h"
#include "command.h"
#include "print.h"
#include "report.h"

static int run(const Args *args, GError **error)
{
    g_autoptr(QlReport) report = audit_run(args, NULL, error);
    if (!report)
        return EXIT_ERROR;
    g_autofree char *warning = audit_warning(args);
    if (warning)
        print_problem("warning: %s", warning);
    if (args_has(args, "json"))
        report_print_json(stdout, report, warning);
    else
        report_print_text(stdout, report);
    return (int)report->verdict;
}

const Command verify_command = {
    .name = "verify",
    .summary = "check logs against their evidence",
    .usage = AUDIT_USAGE,
    .description =
        "Checks that everything sealed to the logs is there, unchanged and in order.\n"
        "Exits 0 for intact, 1 for tampered, 3 for incomplete, and 2 on an error.\n"
        "\n"
        "A PATH that is a file selects its log. A directory, or no PATH, selects every\n"
        "log; a directory is also searched for rotated files. With no --evidence, a PATH\n"
        "is checked with the key alone, which is at best incomplete. With neither, the\n"
        "evidence is " QL_DEFAULT_STATE_DIR ".\n"
        "\n"
        "TIME is a date, an RFC 3339 time, or an age such as 28d.",
    .options = audit_options,
    .takes_operands = true,
    .run = run,
};
