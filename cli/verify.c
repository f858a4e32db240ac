#include "audit.h"
#include "command.h"
#include "html/file.h"
#include "print.h"
#include "report.h"
#include "streams.h"

static const Option options[] = {
    AUDIT_OPTIONS,
    STREAM_OPTIONS,
    {"until", "TIME", "with --stream: the files end at TIME, and not now"},
    {"html", "FILE", "also write the report as one self-contained page"},
    {NULL},
};

static int run(const Args *args, GError **error)
{
    const char *page = args_value(args, "html", NULL);
    if (page && !html_check_path(page, error))
        return EXIT_ERROR;
    g_autoptr(QlReport) report =
        streams_are_meant(args) ? streams_audit(args, error) : audit_run(args, NULL, error);
    g_autofree char *warning = audit_warning(args);
    if (!report || (page && !html_save(page, report, args, warning, error))) {
        if (page)
            html_withdraw(page, *error);
        return EXIT_ERROR;
    }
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
        "With --stream, each PATH is a collector's file, or a directory of them, and the\n"
        "report is by host. A stream is intact up to its last proven beat.\n"
        "\n"
        "TIME is a date, an RFC 3339 time, or an age such as 28d.",
    .options = options,
    .takes_operands = true,
    .run = run,
};
