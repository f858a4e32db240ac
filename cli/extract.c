#include "extract.h"

#include "audit.h"
#include "choice.h"
#include "fail.h"
#include "report.h"

#include <unistd.h>

static void set_choice(QlAudit *audit, gpointer choice)
{
    ql_audit_set_choose_func(audit, choice_takes, choice);
}

static bool check_destination(const char *out, GError **error)
{
    if (g_str_equal(out, "-"))
        return !isatty(STDOUT_FILENO) ||
               fail(error, QL_ERROR_USAGE,
                    "an extract is not for a terminal; redirect it, or give --out FILE");
    return !g_file_test(out, G_FILE_TEST_EXISTS) ||
           fail(error, QL_ERROR_USAGE, "%s exists, and is never overwritten; give a new file name",
                out);
}

static bool write_extract(GBytes *extract, const char *out, GError **error)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(extract, &length);
    if (g_str_equal(out, "-")) {
        print_bytes(bytes, length);
        return print_flush(error);
    }
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(out, bytes, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0600, &cause) ||
           fail(error, QL_ERROR_IO, "cannot write the extract: %s", cause->message);
}

static void show(const Args *args, const QlReport *report)
{
    if (args_has(args, "json")) {
        report_print_json(stderr, report, NULL);
        return;
    }
    report_print_findings(stderr, report);
    print_line(stderr, "Extracted %s.", phrase_count(report->extracted, "entry", "entries").text);
}

static int run(const Args *args, GError **error)
{
    if (args_has(args, "check"))
        return extract_check(args, error);
    const char *out = args_value(args, "out", "-");
    g_autoptr(Choice) choice = choice_new(args, error);
    g_autoptr(QlReport) report = choice && check_destination(out, error)
                                     ? audit_run_with(args, set_choice, choice, error)
                                     : NULL;
    if (!report || !choice_check(choice, error) ||
        !(report->extract ||
          fail(error, QL_ERROR_USAGE,
               "no entry in an interval that verifies has that text, and the logs are %s; see "
               "'quicklog cat'",
               ql_verdict_name(report->verdict))) ||
        !write_extract(report->extract, out, error))
        return EXIT_ERROR;
    show(args, report);
    return (int)report->verdict;
}

static const Option options[] = {
    {"lines", "FILE:N[-M],...", "show these lines of a log's file; may be repeated",
     .repeats = true},
    {"match", "TEXT", "show the entries that hold TEXT; may be repeated", .repeats = true},
    {"out", "FILE|-", "a new file for the extract [standard output]"},
    {"check", "FILE|-", "check an extract instead, and print its entries"},
    AUDIT_OPTIONS,
    {NULL},
};

const Command extract_command = {
    .name = "extract",
    .summary = "prove chosen lines of a signed log, and hide the rest",
    .usage = "--key FILE [--evidence DIR] [OPTION...] [PATH...]",
    .description =
        "Writes the entries that --lines and --match choose, with a proof that the public\n"
        "key alone can check, and that shows no other entry. It needs an installation\n"
        "made with 'init --public'. Logs and evidence are chosen as for 'quicklog verify'.\n"
        "Findings go to standard error, and the exit code is the verdict.\n"
        "\n"
        "With --check it needs only --key, and prints the entries of an intact extract.",
    .options = options,
    .takes_operands = true,
    .reports_on_stderr = true,
    .run = run,
};
