#include "audit/period.h"

#include "format/clock.h"

#define NEWER "take a new export, or give an --until that is no later than the snapshot"

static void widen(QlPeriod *period, gint64 time)
{
    period->from = MIN(period->from, time);
    period->to = MAX(period->to, time);
}

/* An intruder dates the interval that was open at the break-in. Times that no writer could have
 * given, or that run against the proven ones before, must not take its entries out of the period.
 */
QlPeriod ql_period_of_interval(const QlPassAt *at, const QlMark *mark)
{
    gint64 opened = at->chain->opened;
    QlPeriod sealed = {MIN(mark->began, mark->ended), MAX(mark->began, mark->ended)};
    bool is_too_far =
        MAX(ql_clock_distance(mark->began, opened), ql_clock_distance(mark->ended, opened)) >
        QL_DAY_SECONDS + QL_BEAT_SECONDS;
    if (is_too_far || sealed.from + QL_BEAT_SECONDS < at->spot.time) {
        widen(&sealed, at->spot.time);
        widen(&sealed, opened + QL_DAY_SECONDS);
    }
    return sealed;
}

QlPeriod ql_period_of_damage(const QlPassAt *at, gint64 before)
{
    QlPeriod sealed = {at->spot.time, at->spot.time};
    widen(&sealed, before > 0 ? before : at->chain->opened + QL_DAY_SECONDS);
    return sealed;
}

bool ql_period_admits(const QlAudit *options, const QlListedLog *log, QlPeriod sealed,
                      guint64 lines, QlEdges *edges)
{
    if (!options->has_period)
        return true;
    QlPeriod asked = {log->since, options->period_end};
    if (sealed.to < asked.from || sealed.from > asked.to)
        return false;
    if (sealed.from >= asked.from && sealed.to <= asked.to)
        return true;
    if (edges->entries == 0)
        edges->period = sealed;
    edges->entries += lines;
    widen(&edges->period, sealed.from);
    widen(&edges->period, sealed.to);
    return true;
}

void ql_period_note_edges(const QlEdges *edges, QlFindings *findings)
{
    if (edges->entries == 0)
        return;
    g_autofree char *from = ql_time_format(edges->period.from);
    g_autofree char *to = ql_time_format(edges->period.to);
    ql_findings_add(
        findings,
        &(QlDraftFinding){QL_KIND_EDGE, .after = edges->period.from, .before = edges->period.to},
        "%s at the edges of the period may lie outside it, as early as %s or as late "
        "as %s: times are proven for each checkpoint interval, not for each line",
        ql_counted(edges->entries, "entry", "entries").text, from, to);
}

static bool is_asked(const QlAudit *options, gint64 since)
{
    return options->entry_func && options->has_period &&
           (since != QL_NO_TIME || options->period_end != G_MAXINT64);
}

void ql_period_report_gap(const QlAudit *options, const QlLogFile *file, gint64 latest,
                          const char *cause, QlFindings *findings)
{
    const QlListedLog *log = file->owner;
    if (is_asked(options, log->since) && latest >= log->since)
        ql_findings_add(findings,
                        &(QlDraftFinding){QL_KIND_LEFT_OUT, log->name, file->listed->path},
                        "%s, and is left out though it may lie in the period", cause);
}

/* With an end, the period either stops short of that text, or has a finding of its own. */
void ql_period_report_later(const QlAudit *options, const QlLogFile *file, gint64 snapshot,
                            QlFindings *findings)
{
    const QlListedLog *log = file->owner;
    if (is_asked(options, log->since) && options->period_end == G_MAXINT64)
        ql_findings_add(findings,
                        &(QlDraftFinding){QL_KIND_LEFT_OUT, log->name, file->listed->path,
                                          .after = snapshot, .hint = NEWER},
                        "the text past the snapshot is left out, though it lies in the period");
}

void ql_period_report_end(const QlAudit *options, gint64 snapshot, QlFindings *findings)
{
    if (is_asked(options, QL_NO_TIME) && snapshot != QL_NO_TIME && options->period_end > snapshot)
        ql_findings_add(findings,
                        &(QlDraftFinding){QL_KIND_LEFT_OUT, .after = snapshot, .hint = NEWER},
                        "the period ends after the snapshot, so its last part is left out");
}
