/* The verdict, in words that need no manual. */
#include "../report.h"
#include "page.h"

static const char *meaning_of(const QlReport *report)
{
    QlVerdict verdict = report->verdict;
    if (verdict == QL_TAMPERED)
        return "Something that was sealed has been changed, added to, moved or removed. "
               "The findings say what and where.";
    if (verdict == QL_INCOMPLETE)
        return "Nothing contradicts the evidence, but not everything can be proven. An intruder "
               "could cause this too, so each finding needs an explanation.";
    if (report->is_stream)
        return "Every message that these hosts sealed in the audited period has arrived unchanged, "
               "up to the last proof in each stream.";
    return "Everything that was sealed to these logs in the audited period is here, unchanged and "
           "in order, and no other text stands under their names.";
}

static guint count_logs(const Page *page, QlVerdict verdict)
{
    guint count = 0;
    for (guint i = 0; i < page->logs->len; i++)
        count += ((const QlLogResult *)page->logs->pdata[i])->verdict == verdict;
    return count;
}

static void add_figure(GString *out, const char *label, const char *value)
{
    markup(out, "<div><dt>%s</dt><dd>%s</dd></div>\n", label, value);
}

/* That of the oldest log, or QL_NO_TIME unless each log's is known. */
static gint64 first_sealing(const Page *page)
{
    gint64 first = QL_NO_TIME;
    for (guint i = 0; i < page->logs->len; i++) {
        gint64 began = report_began(page->logs->pdata[i]);
        if (began == QL_NO_TIME)
            return QL_NO_TIME;
        first = i == 0 ? began : MIN(first, began);
    }
    return first;
}

static void add_figures(const Page *page)
{
    const QlReport *report = page->report;
    g_autofree char *intact =
        g_strdup_printf("%s of %s", spell_number(count_logs(page, QL_INTACT)).text,
                        spell_number(page->logs->len).text);
    markup(page->out, "<dl class=figures>\n");
    add_figure(page->out, report->is_stream ? "Streams intact" : "Logs intact", intact);
    add_figure(page->out, "Findings", spell_number(page->findings->len).text);
    add_figure(page->out, "Entries verified", spell_number(report->entries).text);
    if (first_sealing(page) != QL_NO_TIME)
        add_figure(page->out, "Sealing began", spell_time(first_sealing(page)).text);
    add_figure(page->out, report->is_stream ? "All checked up to" : "Evidence taken",
               report->time == QL_NO_TIME ? "not proven" : spell_time(report->time).text);
    markup(page->out, "</dl>\n");
}

/* Whoever signs an `intact` should see that it rests on someone's judgement. */
static void add_accepted(const Page *page)
{
    const GPtrArray *notes = page->report->notes;
    guint count = 0;
    for (guint i = 0; i < notes->len; i++)
        count += ((const QlFinding *)notes->pdata[i])->is_accepted;
    if (count > 0)
        markup(page->out,
               "<p>This leaves out %s that the auditor accepted: see the <a "
               "href=#notes>notes</a>.</p>\n",
               spell_count(count, "finding", "findings").text);
}

void page_add_verdict(const Page *page)
{
    QlVerdict verdict = page->report->verdict;
    markup(page->out, "<section id=verdict class=%s><h2>%s</h2>\n<p>%s</p>\n",
           ql_verdict_name(verdict), spell_verdict(verdict).text, meaning_of(page->report));
    add_accepted(page);
    add_figures(page);
    markup(page->out, "</section>\n");
}
