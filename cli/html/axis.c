#include "axis.h"

#define MINUTE G_GINT64_CONSTANT(60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define MOST_TICKS 7
/* No label fits nearer to an end. */
#define MARGIN 50

static void include(Axis *axis, gint64 time)
{
    if (time == QL_NO_TIME)
        return;
    axis->from = MIN(axis->from, time);
    axis->to = MAX(axis->to, time);
}

static void include_report(Axis *axis, const QlReport *report)
{
    include(axis, report->time);
    for (guint i = 0; i < report->logs->len; i++) {
        const GArray *timeline = ((const QlLogResult *)report->logs->pdata[i])->timeline;
        for (guint k = 0; timeline && k < timeline->len; k++) {
            include(axis, g_array_index(timeline, QlStretch, k).from);
            include(axis, g_array_index(timeline, QlStretch, k).to);
        }
    }
    for (guint i = 0; i < report->findings->len; i++) {
        const QlFinding *finding = report->findings->pdata[i];
        include(axis, finding->after);
        include(axis, finding->before);
    }
}

static gint64 step_for(gint64 length)
{
    static const gint64 steps[] = {
        1,           2,           5,    15,       30,       MINUTE,    2 * MINUTE, 5 * MINUTE,
        15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY,        2 * DAY,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (length / steps[i] <= MOST_TICKS)
            return steps[i];
    gint64 step = 7 * DAY;
    while (length / step > MOST_TICKS)
        step *= 2;
    return step;
}

bool axis_fit(Axis *axis, const QlReport *report)
{
    *axis = (Axis){G_MAXINT64, 0};
    include_report(axis, report);
    if (axis->from > axis->to)
        return false;
    gint64 room = MAX((axis->to - axis->from) / 100, 2);
    axis->from = MAX(axis->from - room, 0);
    axis->to += room;
    axis->step = step_for(axis->to - axis->from);
    return true;
}

unsigned axis_place(const Axis *axis, gint64 time)
{
    return (unsigned)((CLAMP(time, axis->from, axis->to) - axis->from) * AXIS_WIDTH /
                      (axis->to - axis->from));
}

static gint64 first_tick(const Axis *axis)
{
    return (axis->from / axis->step + 1) * axis->step;
}

void axis_add_labels(const Axis *axis, GString *out)
{
    const char *upper = axis->step < DAY ? "%b %-d" : "%Y";
    const char *clock = axis->step < MINUTE ? "%H:%M:%S" : "%H:%M";
    Phrase shown = {""};
    markup(out, "<svg class=axis>");
    for (gint64 tick = first_tick(axis); tick < axis->to; tick += axis->step) {
        unsigned x = axis_place(axis, tick);
        if (x < MARGIN || x > AXIS_WIDTH - MARGIN)
            continue;
        if (!g_str_equal(shown.text, spell_date(tick, upper).text))
            markup(out, "<text x=%u.%u%% y=12>%s</text>", x / 10, x % 10,
                   spell_date(tick, upper).text);
        shown = spell_date(tick, upper);
        markup(out, "<text x=%u.%u%% y=26>%s</text>", x / 10, x % 10,
               spell_date(tick, axis->step < DAY ? clock : "%b %-d").text);
    }
    markup(out, "</svg>");
}

void axis_add_grid(const Axis *axis, GString *out)
{
    markup(out, "<path class=grid d='");
    for (gint64 tick = first_tick(axis); tick < axis->to; tick += axis->step)
        markup(out, "M%u 0v24", axis_place(axis, tick));
    markup(out, "'/>");
}
