#include "format/scope.h"

#include "format/bounds.h"
#include "format/names.h"

#include <fnmatch.h>

static void clear_window(gpointer window)
{
    g_free(((QlWindow *)window)->glob);
}

GArray *ql_windows_new(void)
{
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(QlWindow));
    g_array_set_clear_func(windows, clear_window);
    return windows;
}

void ql_windows_add(GArray *windows, const char *glob, gint64 time)
{
    QlWindow window = {g_strdup(glob), time};
    g_array_append_val(windows, window);
}

gint64 ql_windows_find(const GArray *windows, const char *log)
{
    gint64 general = QL_NO_TIME;
    gint64 particular = QL_NO_TIME;
    for (guint i = 0; i < windows->len; i++) {
        const QlWindow *window = &g_array_index(windows, QlWindow, i);
        if (!window->glob)
            general = window->time;
        else if (log && ql_glob_matches(window->glob, log))
            particular = window->time;
    }
    return particular != QL_NO_TIME ? particular : general;
}

bool ql_glob_matches(const char *glob, const char *log)
{
    return fnmatch(glob, log, 0) == 0 || fnmatch(glob, ql_name_base(log), 0) == 0;
}

bool ql_globs_match(const GPtrArray *globs, const char *log)
{
    for (guint i = 0; i < globs->len; i++)
        if (ql_glob_matches(globs->pdata[i], log))
            return true;
    return false;
}

gint64 ql_chain_latest(const QlTimeline *timeline, const QlStamp *opened, const QlStamp *ended,
                       QlLane lane)
{
    /* A return by less than a day leaves the chain open, until a day after its opening's own time.
     */
    gint64 opening = ql_timeline_at(timeline, opened, lane);
    if (opened->high[lane] - opening < QL_DAY_SECONDS)
        opening = opened->high[lane];
    gint64 latest = opening + QL_DAY_SECONDS;
    return ended ? MIN(latest, ql_timeline_at(timeline, ended, lane) + QL_BEAT_SECONDS) : latest;
}
