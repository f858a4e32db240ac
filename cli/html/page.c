/* One page that needs no other file, no network and no script. */
#include "page.h"

/* With more, the timeline would push the findings pages back. */
#define LOGS_ON_A_PAGE 30

static void begin(GString *out, const char *verdict, const char *host)
{
    /* Escaping already keeps log text from being markup. The policy is a second fence. */
    markup(out,
           PAGE_SIGNATURE "<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                          "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
                          "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                          "<title>%s: log audit%s%s</title>\n<style>\n",
           verdict, host ? " of " : "", host ? host : "");
    g_string_append(out, page_style);
    markup(out, "</style>\n</head>\n<body>\n<header><h1>Log audit%s<bdi>%s</bdi></h1>\n",
           host ? " of " : "", host ? host : "");
}

static void add_contents(const Page *page)
{
    markup(page->out, "<nav><a href=#timeline>Timeline</a>");
    if (page->findings->len > 0)
        markup(page->out, "<a href=#findings>Findings</a>");
    if (page->report->notes->len > 0)
        markup(page->out, "<a href=#notes>Notes</a>");
    markup(page->out, "<a href=#tree>Tree of logs</a><a href=#method>Key and inputs</a></nav>");
}

static gint rank(QlVerdict verdict)
{
    return (verdict != QL_TAMPERED) + (verdict == QL_INTACT);
}

static gint worse_log_first(gconstpointer a, gconstpointer b)
{
    return rank((*(QlLogResult *const *)a)->verdict) - rank((*(QlLogResult *const *)b)->verdict);
}

static gint worse_finding_first(gconstpointer a, gconstpointer b)
{
    return rank((*(QlFinding *const *)a)->verdict) - rank((*(QlFinding *const *)b)->verdict);
}

/* GLib's sort is stable, so equals keep the report's order. */
static GPtrArray *sorted(GPtrArray *items, GCompareFunc compare)
{
    GPtrArray *copy = g_ptr_array_new();
    g_ptr_array_extend(copy, items, NULL, NULL);
    g_ptr_array_sort(copy, compare);
    return copy;
}

GString *page_of_report(const QlReport *report, const Args *args, const char *warning)
{
    g_autoptr(GPtrArray) logs = sorted(report->logs, worse_log_first);
    g_autoptr(GPtrArray) findings = sorted(report->findings, worse_finding_first);
    Page page = {g_string_new(NULL), report, logs, findings};
    begin(page.out, spell_verdict(report->verdict).text, report->host);
    add_contents(&page);
    markup(page.out, "</header>\n<main>\n");
    page_add_verdict(&page);
    if (logs->len <= LOGS_ON_A_PAGE)
        page_add_timeline(&page);
    page_add_findings(&page);
    if (logs->len > LOGS_ON_A_PAGE)
        page_add_timeline(&page);
    page_add_notes(&page);
    page_add_tree(&page);
    page_add_method(&page, args, warning);
    markup(page.out, "</main>\n</body>\n</html>\n");
    return page.out;
}

GString *page_of_error(const GError *error)
{
    GString *out = g_string_new(NULL);
    begin(out, "Error", NULL);
    markup(out,
           "</header>\n<main><section id=verdict class=tampered><h2>Error</h2>\n"
           "<p>The audit of %s could not be made, so nothing is verified.</p>\n"
           "<p><bdi>%s</bdi></p></section></main>\n</body>\n</html>\n",
           spell_time(g_get_real_time() / G_USEC_PER_SEC).text, error->message);
    return out;
}
