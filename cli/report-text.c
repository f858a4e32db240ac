#include "report.h"

#include "accept.h"
#include "print.h"

#define INDENT "    "

static void print_verdict(FILE *stream, const QlReport *report)
{
    g_autoptr(GString) line = g_string_new(ql_verdict_name(report->verdict));
    g_string_append(line, ": ");
    if (report->findings->len > 0)
        g_string_append_printf(line, "%s; ",
                               phrase_count(report->findings->len, "finding", "findings").text);
    g_string_append_printf(line, "%s verified",
                           phrase_count(report->entries, "entry", "entries").text);
    if (report->time == QL_NO_TIME)
        g_string_append(line, ", with no proven snapshot");
    else
        g_string_append_printf(line, ", up to the snapshot of %s", phrase_time(report->time).text);
    print_line(stream, "%s", line->str);
}

static void print_log(FILE *stream, const QlLogResult *log)
{
    g_autofree char *window = log->since == QL_NO_TIME
                                  ? g_strdup("")
                                  : g_strconcat(", since ", phrase_time(log->since).text, NULL);
    print_line(stream, "  %-11s %s (%s in %s%s)", ql_verdict_name(log->verdict), log->name,
               phrase_count(log->entries, "entry", "entries").text,
               phrase_count(log->files, "file", "files").text, window);
}

/* "FILE:LINE: ", as compilers write it, so that editors can jump there. */
static char *place_of(const QlFinding *finding)
{
    const char *name = finding->file ? finding->file : finding->log;
    if (!name)
        return g_strdup("");
    GString *place = g_string_new(name);
    if (finding->file && finding->line > 0) {
        g_string_append_printf(place, ":%" G_GUINT64_FORMAT, finding->line);
        if (finding->last_line > finding->line)
            g_string_append_printf(place, "-%" G_GUINT64_FORMAT, finding->last_line);
    }
    g_string_append(place, ": ");
    return g_string_free(place, FALSE);
}

static void print_times(FILE *stream, const QlFinding *finding)
{
    if (finding->after != QL_NO_TIME && finding->after == finding->before)
        print_line(stream, INDENT "when: at %s", phrase_time(finding->after).text);
    else if (finding->after != QL_NO_TIME && finding->before != QL_NO_TIME)
        print_line(stream, INDENT "when: between %s and %s", phrase_time(finding->after).text,
                   phrase_time(finding->before).text);
    else if (finding->after != QL_NO_TIME)
        print_line(stream, INDENT "when: after %s", phrase_time(finding->after).text);
    else if (finding->before != QL_NO_TIME)
        print_line(stream, INDENT "when: before %s", phrase_time(finding->before).text);
}

/* Nothing makes up for having no evidence. */
static bool can_be_accepted(const QlFinding *finding)
{
    return finding->verdict == QL_INCOMPLETE && finding->id &&
           !g_str_equal(finding->kind, "no-evidence");
}

static void print_finding(FILE *stream, const QlFinding *finding)
{
    g_autofree char *place = place_of(finding);
    print_line(stream, "%s%s (%s): %s", place,
               finding->verdict == QL_INTACT ? "note" : ql_verdict_name(finding->verdict),
               finding->kind, finding->message);
    print_times(stream, finding);
    if (finding->hint)
        print_line(stream, INDENT "hint: %s", finding->hint);
    if (can_be_accepted(finding))
        print_line(stream, INDENT ACCEPT_LABEL " %s", finding->id);
}

static void print_each(FILE *stream, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++)
        print_finding(stream, findings->pdata[i]);
}

static void print_section(FILE *stream, const GPtrArray *findings)
{
    if (findings->len > 0)
        print_blank_line(stream);
    print_each(stream, findings);
}

void report_print_text(FILE *stream, const QlReport *report)
{
    print_verdict(stream, report);
    if (report->host && report->installation)
        print_line(stream, "host %s, installation %s", report->host, report->installation);
    if (report->challenge)
        print_line(stream, "challenge answered: %s", report->challenge);
    for (guint i = 0; i < report->logs->len; i++)
        print_log(stream, report->logs->pdata[i]);
    print_section(stream, report->findings);
    print_section(stream, report->notes);
}

void report_print_findings(FILE *stream, const QlReport *report)
{
    if (report->verdict == QL_INTACT)
        return;
    print_each(stream, report->findings);
    print_verdict(stream, report);
}
