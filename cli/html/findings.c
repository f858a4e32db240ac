/* Findings with their lines, and notes. */
#include "../report.h"
#include "page.h"

static const QlLine *line_at(const QlFinding *finding, guint index)
{
    return finding->lines->pdata[index];
}

static void add_line(GString *out, const QlLine *line)
{
    static const struct {
        const char *class, *label;
    } statuses[] = {
        [QL_LINE_VERIFIED] = {"verified", "verified"},
        [QL_LINE_CONTROL] = {"control", "seal"},
        [QL_LINE_UNVERIFIED] = {"unverified", "not verified"},
    };
    markup(out, "<tr class=%s><th>%s</th><td class=status>%s</td><td><code>",
           statuses[line->status].class, spell_number(line->number).text,
           statuses[line->status].label);
    markup_bytes(out, line->text);
    markup(out, "</code>");
    if (line->length > line->text->len)
        markup(out, " <i>and %s</i>",
               spell_count(line->length - line->text->len, "more byte", "more bytes").text);
    markup(out, "</td></tr>\n");
}

static void add_remark(GString *out, const char *class, const char *text)
{
    markup(out, "<tr class=%s><th></th><td colspan=2>%s</td></tr>\n", class, text);
}

/* Such a finding is about the place before its line, as when entries are missing there. */
static bool lies_between_lines(const QlFinding *finding)
{
    for (guint i = 0; i < finding->lines->len; i++) {
        const QlLine *line = line_at(finding, i);
        if (line->number >= finding->line && line->number <= finding->last_line &&
            line->status == QL_LINE_UNVERIFIED)
            return false;
    }
    return true;
}

static void add_place(GString *out, const QlFinding *finding)
{
    add_remark(out, "place",
               finding->entries == 0 ? "The finding is about this place"
                                     : spell_count(finding->entries, "sealed entry belongs here",
                                                   "sealed entries belong here")
                                           .text);
}

static void add_lines(GString *out, const QlFinding *finding)
{
    bool needs_place = lies_between_lines(finding);
    markup(out, "<table class=lines>\n");
    for (guint i = 0; i < finding->lines->len; i++) {
        const QlLine *line = line_at(finding, i);
        guint64 skipped = i > 0 ? line->number - line_at(finding, i - 1)->number - 1 : 0;
        if (skipped > 0)
            add_remark(out, "skipped",
                       spell_count(skipped, "more line, not shown", "more lines, not shown").text);
        if (needs_place && line->number >= finding->line) {
            add_place(out, finding);
            needs_place = false;
        }
        add_line(out, line);
    }
    if (needs_place)
        add_place(out, finding);
    markup(out, "</table>\n");
}

static char *place_of(const QlFinding *finding)
{
    if (!finding->file || finding->line == 0)
        return g_strdup(finding->file);
    if (finding->last_line <= finding->line)
        return g_strdup_printf("%s, line %s", finding->file, spell_number(finding->line).text);
    return g_strdup_printf("%s, lines %s to %s", finding->file, spell_number(finding->line).text,
                           spell_number(finding->last_line).text);
}

static void add_id(GString *out, const QlFinding *finding, guint number, const GArray *sharers)
{
    guint first = sharers ? g_array_index(sharers, guint, 0) + 1 : number;
    if (first != number) {
        markup(out,
               "<dt>Id for accepting</dt><dd>That of <a href=#finding-%u>finding %u</a></dd>\n",
               first, first);
        return;
    }
    markup_fact(out, "Id for accepting", report_id_to_accept(finding));
    if (sharers)
        markup(out, "<dd>This one id stands for all %s findings with this cause.</dd>\n",
               spell_number(sharers->len).text);
}

static void add_finding(GString *out, const QlFinding *finding, guint number, GHashTable *ids)
{
    g_autofree char *place = place_of(finding);
    g_autofree char *when = report_when(finding, spell_time);
    markup(out, "<article id=finding-%u class=%s><h3>Finding %u ", number,
           ql_verdict_name(finding->verdict), number);
    markup_verdict(out, finding->verdict);
    markup(out, " <span class=kind>%s</span></h3>\n<p class=message>%s</p>\n<dl class=facts>\n",
           finding->kind, finding->message);
    markup_fact(out, "Log", finding->log);
    markup_fact(out, "File", place);
    markup_fact(out, "Place in time", when);
    if (finding->entries > 0)
        markup_fact(out, "Left unverified", spell_count(finding->entries, "entry", "entries").text);
    markup_fact(out, "What to do next", finding->hint);
    add_id(out, finding, number, report_sharers(ids, finding));
    markup(out, "</dl>\n");
    if (finding->lines && finding->lines->len > 0)
        add_lines(out, finding);
    else if (finding->file && finding->line > 0 && !finding->lines)
        markup(out, "<p class=aside>Its lines are not shown on this page.</p>\n");
    markup(out, "</article>\n");
}

void page_add_findings(const Page *page)
{
    if (page->findings->len == 0)
        return;
    markup(page->out, "<section id=findings><h2>Findings</h2>\n<p class=aside>Times say where in "
                      "the log's history a finding lies, not when the harm was done.</p>\n");
    g_autoptr(GHashTable) ids = report_index_ids(page->findings);
    for (guint i = 0; i < page->findings->len; i++)
        add_finding(page->out, page->findings->pdata[i], i + 1, ids);
    markup(page->out, "</section>\n");
}

static void add_note(GString *out, const QlFinding *note, guint number)
{
    g_autofree char *place = note->file ? place_of(note) : g_strdup(note->log);
    g_autofree char *when = report_when(note, spell_time);
    markup(out, "<li id=note-%u><span class=kind>%s</span><div><p class=message>%s</p>", number,
           note->kind, note->message);
    if (place)
        markup(out, "<p class=aside><bdi>%s</bdi></p>", place);
    if (when)
        markup(out, "<p class=aside>%s</p>", when);
    markup(out, "</div></li>\n");
}

void page_add_notes(const Page *page)
{
    const GPtrArray *notes = page->report->notes;
    if (notes->len == 0)
        return;
    markup(page->out, "<section id=notes><h2>Notes</h2>\n<p class=aside>These do not change the "
                      "verdict.</p>\n<ul class=scroll>\n");
    for (guint i = 0; i < notes->len; i++)
        add_note(page->out, notes->pdata[i], i + 1);
    markup(page->out, "</ul></section>\n");
}
