/* A row for each log. Each state has a shape of its own, so that it reads without colour. */
#include "../report.h"
#include "axis.h"
#include "page.h"

#include <string.h>

#define LEAST_WIDTH 2
#define LEAST_MARK_WIDTH 10
#define HOST_ROW ""

static const struct {
    const char *class, *label;
    unsigned top, height;
} shapes[] = {
    [QL_STRETCH_SEALED] = {"sealed", "Sealed and verified", 6, 12},
    [QL_STRETCH_SILENT] = {"silent", "Nothing was sealed", 11, 2},
    [QL_STRETCH_STOPPED] = {"stopped", "No writer ran", 8, 8},
    [QL_STRETCH_RESTART] = {"restarted", "Restarted", 1, 22},
};

/* A finding or a note on a timeline. */
typedef struct {
    const QlFinding *finding;
    guint number;
} Mark;

typedef struct {
    GString *out;
    Axis axis;
    GHashTable *marks; /* from a log's name, or HOST_ROW, to a GArray of Mark */
} Chart;

/* However many stretches there are, the drawing has at most one box for each column. */
static void add_stretches(const Chart *chart, const GArray *timeline, QlStretchKind kind)
{
    bool columns[AXIS_WIDTH + LEAST_WIDTH + 1] = {0};
    for (guint i = 0; i < timeline->len; i++) {
        const QlStretch *stretch = &g_array_index(timeline, QlStretch, i);
        unsigned from = axis_place(&chart->axis, stretch->from);
        if (stretch->kind == kind)
            memset(columns + from, true,
                   MAX(axis_place(&chart->axis, stretch->to) - from, LEAST_WIDTH));
    }
    if (!memchr(columns, true, sizeof columns))
        return;
    markup(chart->out, "<path class=%s d='", shapes[kind].class);
    for (unsigned from = 0, to = 0; from < sizeof columns; from = ++to) {
        while (columns[to])
            to++;
        if (to > from)
            markup(chart->out, "M%u %uH%uv%uH%uz", from, shapes[kind].top, to, shapes[kind].height,
                   from);
    }
    markup(chart->out, "'/>");
}

static void add_mark(const Chart *chart, const Mark *mark)
{
    const QlFinding *finding = mark->finding;
    bool is_note = finding->verdict == QL_INTACT;
    unsigned one =
        axis_place(&chart->axis, finding->after != QL_NO_TIME ? finding->after : finding->before);
    unsigned other =
        finding->before != QL_NO_TIME ? axis_place(&chart->axis, finding->before) : one;
    unsigned width = MAX(MAX(one, other) - MIN(one, other), LEAST_MARK_WIDTH);
    g_autofree char *when = report_when(finding, spell_time);
    markup(chart->out,
           "<a href=#%s-%u><rect class=%s x=%u y=2 width=%u height=20><title>%s, "
           "%s</title></rect></a>",
           is_note ? "note" : "finding", mark->number,
           is_note ? "noted" : ql_verdict_name(finding->verdict),
           MIN((MAX(one + other, width) - width) / 2, AXIS_WIDTH - width), width, finding->message,
           when);
}

static void add_marks(const Chart *chart, const char *name)
{
    /* Backwards, so that the worst lies on top. */
    const GArray *marks = g_hash_table_lookup(chart->marks, name);
    for (guint i = marks ? marks->len : 0; i-- > 0;)
        add_mark(chart, &g_array_index(marks, Mark, i));
}

static void add_track(const Chart *chart, const GArray *timeline, const char *name,
                      const char *host)
{
    markup(chart->out, "<td><svg class=track viewBox='0 0 %u 24' preserveAspectRatio=none>",
           AXIS_WIDTH);
    axis_add_grid(&chart->axis, chart->out);
    static const QlStretchKind order[] = {QL_STRETCH_SILENT, QL_STRETCH_STOPPED, QL_STRETCH_SEALED,
                                          QL_STRETCH_RESTART};
    for (size_t i = 0; timeline && i < G_N_ELEMENTS(order); i++)
        add_stretches(chart, timeline, order[i]);
    /* What is wrong with a sender is wrong for each of its streams. */
    if (host && !g_str_equal(host, name))
        add_marks(chart, host);
    add_marks(chart, name);
    markup(chart->out, "</svg></td></tr>\n");
}

static void add_log(const Chart *chart, const QlLogResult *log)
{
    /* A long name had better wrap after a slash. */
    g_auto(GStrv) parts = g_strsplit(log->name, "/", -1);
    markup(chart->out, "<tr><th><bdi>");
    for (char **part = parts; *part; part++)
        markup(chart->out, part[1] ? "%s/<wbr>" : "%s", *part);
    markup(chart->out, "</bdi></th><td>");
    markup_verdict(chart->out, log->verdict);
    markup(chart->out, "</td><td class=number>%s</td>", spell_number(log->entries).text);
    add_track(chart, log->timeline, log->name, log->host);
}

static void gather_marks(Chart *chart, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Mark mark = {findings->pdata[i], i + 1};
        /* What lies outside the axis is a note on the time before the window. */
        if (MAX(mark.finding->after, mark.finding->before) < chart->axis.from)
            continue;
        const char *row = mark.finding->log ? mark.finding->log : HOST_ROW;
        if (!g_hash_table_contains(chart->marks, row))
            g_hash_table_insert(chart->marks, g_strdup(row),
                                g_array_new(FALSE, FALSE, sizeof mark));
        g_array_append_val(g_hash_table_lookup(chart->marks, row), mark);
    }
}

static void add_key(GString *out, const char *class, const char *label, unsigned top,
                    unsigned height, unsigned width)
{
    markup(
        out,
        "<li><svg viewBox='0 0 24 24'><rect class=%s x=%u y=%u width=%u height=%u /></svg>%s</li>",
        class, (24 - width) / 2, top, width, height, label);
}

static void add_legend(GString *out)
{
    markup(out, "<ul class=legend>");
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        add_key(out, shapes[i].class, shapes[i].label, shapes[i].top, shapes[i].height,
                i == QL_STRETCH_RESTART ? 2 : 22);
    add_key(out, "tampered", "Damaged", 2, 20, 10);
    add_key(out, "incomplete", "Not provable", 2, 20, 10);
    add_key(out, "noted", "Note", 2, 20, 10);
    markup(out, "</ul>\n");
}

void page_add_timeline(const Page *page)
{
    g_autoptr(GHashTable) marks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Chart chart = {page->out, .marks = marks};
    markup(page->out, "<section id=timeline><h2>Timeline</h2>\n");
    if (!axis_fit(&chart.axis, page->report)) {
        markup(page->out, "<p>No time is proven, so there is nothing to draw.</p></section>\n");
        return;
    }
    gather_marks(&chart, page->findings);
    gather_marks(&chart, page->report->notes);
    add_legend(page->out);
    markup(page->out, "<div class=scroll><table><thead><tr><th>Log</th><th>Verdict</th>"
                      "<th class=number>Verified</th><th>");
    axis_add_labels(&chart.axis, page->out);
    markup(page->out, "</th></tr></thead>\n<tbody>\n");
    if (g_hash_table_contains(marks, HOST_ROW)) {
        markup(page->out, "<tr><th colspan=3><i>The host as a whole</i></th>");
        add_track(&chart, NULL, HOST_ROW, NULL);
    }
    for (guint i = 0; i < page->logs->len; i++)
        add_log(&chart, page->logs->pdata[i]);
    markup(page->out, "</tbody></table></div>\n<p class=aside>In UTC, by the host's clock. Where a "
                      "row is blank, nothing is proven. Whatever happened while no writer ran left "
                      "no sealed entry.</p></section>\n");
}
