#include "report.h"

#include "accept.h"

#include <string.h>

#define INDENT "    "
#define VERDICT_COLUMN 12
#define TIME_COLUMN 20
/* A longer list of files pushes the verdict off a terminal, so that is then said again. */
#define SCREEN_LINES 24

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
    if (report_since(log) != QL_NO_TIME)
        g_string_append_printf(facts, ", since %s", phrase_time(log->since).text);
    if (log->host && log->proven != QL_NO_TIME)
        g_string_append_printf(facts, ", up to %s", phrase_time(log->proven).text);
    if (report_began(log) != QL_NO_TIME)
        g_string_append_printf(facts, "; sealing began %s", phrase_time(log->began).text);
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
}

static void print_next_step(FILE *stream, const QlFinding *finding)
{
    if (finding->hint)
        print_line(stream, INDENT "hint: %s", finding->hint);
    if (report_id_to_accept(finding))
        print_line(stream, INDENT ACCEPT_LABEL " %s", finding->id);
}

static void print_sharers(FILE *stream, const QlReport *report, const GPtrArray *findings,
                          const GArray *sharers)
{
    for (guint i = 0; i < sharers->len; i++)
        print_finding(stream, report, findings->pdata[g_array_index(sharers, guint, i)]);
    print_next_step(stream, findings->pdata[g_array_index(sharers, guint, 0)]);
    print_line(stream, INDENT "this one id stands for the %u findings above", sharers->len);
}

/* Findings that share an id, as those of one crash do, come together where the first stands. */
static void print_each(FILE *stream, const QlReport *report, const GPtrArray *findings)
{
    g_autoptr(GHashTable) ids = report_index_ids(findings);
    for (guint i = 0; i < findings->len; i++) {
        const GArray *sharers = report_sharers(ids, findings->pdata[i]);
        if (!sharers) {
            print_finding(stream, report, findings->pdata[i]);
            print_next_step(stream, findings->pdata[i]);
        } else if (g_array_index(sharers, guint, 0) == i) {
            print_sharers(stream, report, findings, sharers);
        }
    }
}

static void print_section(FILE *stream, const QlReport *report, const GPtrArray *findings)
{
    if (findings->len > 0)
        print_blank_line(stream);
    print_each(stream, report, findings);
}

static int widest_count(const GPtrArray *files)
{
    guint64 most = 0;
    for (guint i = 0; i < files->len; i++)
        most = MAX(most, ((const QlFileResult *)files->pdata[i])->entries);
    return g_snprintf(NULL, 0, "%" G_GUINT64_FORMAT, most);
}

static void print_files(FILE *stream, const QlLogResult *log)
{
    g_autofree char *name = g_path_get_basename(log->name);
    g_autofree char *warning = g_strdup_printf("  <- %s* does not match this name", name);
    int width = widest_count(log->file_results);
    print_line(stream, "files of %s:", log->name);
    for (guint i = 0; i < log->file_results->len; i++) {
        const QlFileResult *file = log->file_results->pdata[i];
        print_line(stream, "  %-*s to %-*s  %*" G_GUINT64_FORMAT " verified  %s%s", TIME_COLUMN,
                   phrase_time(file->from).text, TIME_COLUMN, phrase_time(file->to).text, width,
                   file->entries, file->path, file->is_unusual ? warning : "");
    }
}

/* The files come last, so that thousands of them never stand between the verdict and a finding. */
static void print_all_files(FILE *stream, const QlReport *report)
{
    guint lines = 0;
    for (guint i = 0; i < report->logs->len; i++) {
        const QlLogResult *log = report->logs->pdata[i];
        if (!log->file_results || log->file_results->len == 0)
            continue;
        if (lines == 0)
            print_blank_line(stream);
        print_files(stream, log);
        lines += 1 + log->file_results->len;
    }
    if (lines > SCREEN_LINES) {
        print_blank_line(stream);
        print_verdict(stream, report);
    }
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
    print_section(stream, report, report->findings);
    print_section(stream, report, report->notes);
    print_all_files(stream, report);
}

void report_print_findings(FILE *stream, const QlReport *report)
{
    if (report->verdict == QL_INTACT)
        return;
    print_each(stream, report, report->findings);
    print_verdict(stream, report);
}
