#include "report.h"

#include "accept.h"

#include <string.h>

#define INDENT "    "
#define VERDICT_COLUMN 12

static void print_verdict(FILE *stream, const QlReport *report)
{
    g_autoptr(GString) line = g_string_new(NULL);
    if (report->findings->len > 0)
        g_string_append_printf(line, "%s; ",
                               phrase_count(report->findings->len, "finding", "findings").text);
    g_string_append_printf(line, "%s verified",
                           phrase_count(report->entries, "entry", "entries").text);
    if (report->time != QL_NO_TIME)
        g_string_append_printf(line,
                               report->is_stream ? ", in each stream up to %s or later"
                                                 : ", up to the snapshot of %s",
                               phrase_time(report->time).text);
    else if (!report->is_stream)
        g_string_append(line, ", with no proven snapshot");
    print_judged(stream, "", report->verdict, ql_verdict_name(report->verdict), ": %s", line->str);
}

static void print_log(FILE *stream, const QlLogResult *log)
{
    g_autoptr(GString) facts = g_string_new(phrase_count(log->entries, "entry", "entries").text);
    if (!log->host)
        g_string_append_printf(facts, " in %s", phrase_count(log->files, "file", "files").text);
    if (log->since != QL_NO_TIME)
        g_string_append_printf(facts, ", since %s", phrase_time(log->since).text);
    if (log->host && log->proven != QL_NO_TIME)
        g_string_append_printf(facts, ", up to %s", phrase_time(log->proven).text);
    const char *verdict = ql_verdict_name(log->verdict);
    print_judged(stream, "  ", log->verdict, verdict, "%*s%s (%s)",
                 VERDICT_COLUMN - (int)strlen(verdict), "", log->name, facts->str);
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

char *report_when(const QlFinding *finding, Phrase (*spell)(gint64 time))
{
    if (finding->after == QL_NO_TIME)
        return finding->before == QL_NO_TIME
                   ? NULL
                   : g_strconcat("before ", spell(finding->before).text, NULL);
    if (finding->before == QL_NO_TIME)
        return g_strconcat("after ", spell(finding->after).text, NULL);
    if (finding->after == finding->before)
        return g_strconcat("at ", spell(finding->after).text, NULL);
    return g_strdup_printf("between %s and %s", spell(finding->after).text,
                           spell(finding->before).text);
}

const char *report_id_to_accept(const QlFinding *finding)
{
    return finding->verdict == QL_INCOMPLETE ? finding->id : NULL;
}

static void print_finding(FILE *stream, const QlReport *report, const QlFinding *finding)
{
    g_autofree char *place = place_of(finding);
    g_autofree char *when = report_when(finding, phrase_time);
    if (finding->verdict == QL_INTACT)
        print_line(stream, "%snote (%s): %s", place, finding->kind, finding->message);
    else
        print_judged(stream, place, finding->verdict, ql_verdict_name(finding->verdict),
                     " (%s): %s", finding->kind, finding->message);
    /* Many hosts share a collector's file. */
    if (report->is_stream && finding->file && finding->log)
        print_line(stream, INDENT "about: %s", finding->log);
    if (when)
        print_line(stream, INDENT "when: %s", when);
    if (finding->hint)
        print_line(stream, INDENT "hint: %s", finding->hint);
    if (report_id_to_accept(finding))
        print_line(stream, INDENT ACCEPT_LABEL " %s", finding->id);
}

static void print_each(FILE *stream, const QlReport *report, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++)
        print_finding(stream, report, findings->pdata[i]);
}

static void print_section(FILE *stream, const QlReport *report, const GPtrArray *findings)
{
    if (findings->len > 0)
        print_blank_line(stream);
    print_each(stream, report, findings);
}

void report_print_text(FILE *stream, const QlReport *report)
{
    print_verdict(stream, report);
    if (report->host && report->installation)
        print_line(stream, "host %s, installation %s", report->host, report->installation);
    if (report->challenge)
        print_line(stream, "challenge answered: %s", report->challenge);
    if (report->verdict == QL_INTACT && report->logs->len == 0)
        print_line(stream, "no log was checked; if there should be one, see that the daemon has "
                           "loaded the configuration that seals it, and has had a message for it");
    for (guint i = 0; i < report->logs->len; i++)
        print_log(stream, report->logs->pdata[i]);
    print_section(stream, report, report->findings);
    print_section(stream, report, report->notes);
}

void report_print_findings(FILE *stream, const QlReport *report)
{
    if (report->verdict == QL_INTACT)
        return;
    print_each(stream, report, report->findings);
    print_verdict(stream, report);
}
