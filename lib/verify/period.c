#include "verify/period.h"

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
void ql_period_enter(QlWalker *walker, const QlMark *mark)
{
    gint64 opened = walker->chain->opened;
    walker->sealed = (QlPeriod){MIN(mark->began, mark->ended), MAX(mark->began, mark->ended)};
    bool is_too_far =
        MAX(ql_clock_distance(mark->began, opened), ql_clock_distance(mark->ended, opened)) >
        QL_DAY_SECONDS + QL_BEAT_SECONDS;
    if (is_too_far || walker->sealed.from + QL_BEAT_SECONDS < walker->spot.time) {
        widen(&walker->sealed, walker->spot.time);
        widen(&walker->sealed, opened + QL_DAY_SECONDS);
    }
}

void ql_period_enter_damage(QlWalker *walker, gint64 before)
{
    walker->sealed = (QlPeriod){walker->spot.time, walker->spot.time};
    widen(&walker->sealed, before > 0 ? before : walker->chain->opened + QL_DAY_SECONDS);
}

bool ql_period_admits(const QlWalker *walker, guint64 lines)
{
    QlCase *audit_case = walker->audit_case;
    if (!audit_case->audit->has_period)
        return true;
    QlPeriod asked = {walker->run->log->since, audit_case->audit->period_end};
    QlPeriod sealed = walker->sealed;
    if (sealed.to < asked.from || sealed.from > asked.to)
        return false;
    if (sealed.from >= asked.from && sealed.to <= asked.to)
        return true;
    if (audit_case->edge_entries == 0)
        audit_case->edges = sealed;
    audit_case->edge_entries += lines;
    widen(&audit_case->edges, sealed.from);
    widen(&audit_case->edges, sealed.to);
    return true;
}

void ql_period_note_edges(QlCase *audit_case)
{
    if (audit_case->edge_entries == 0)
        return;
    g_autofree char *from = ql_time_format(audit_case->edges.from);
    g_autofree char *to = ql_time_format(audit_case->edges.to);
    ql_findings_add(audit_case->findings,
                    &(QlDraftFinding){QL_KIND_EDGE, .after = audit_case->edges.from,
                                      .before = audit_case->edges.to},
                    "%s at the edges of the period may lie outside it, as early as %s or as late "
                    "as %s: times are proven for each checkpoint interval, not for each line",
                    ql_counted(audit_case->edge_entries, "entry", "entries").text, from, to);
}

static bool is_asked(const QlAudit *audit, gint64 since)
{
    return audit->entry_func && audit->has_period &&
           (since != QL_NO_TIME || audit->period_end != G_MAXINT64);
}

void ql_period_report_gap(QlCase *audit_case, QlAuditedLog *log, const QlFile *file, gint64 latest,
                          const char *cause)
{
    if (is_asked(audit_case->audit, log->since) && latest >= log->since)
        ql_findings_add(log->findings,
                        &(QlDraftFinding){QL_KIND_LEFT_OUT, log->name, file->listed->path},
                        "%s, and is left out though it may lie in the period", cause);
}

/* With an end, the period either stops short of that text, or has a finding of its own. */
void ql_period_report_later(QlCase *audit_case, QlAuditedLog *log, const QlFile *file)
{
    if (is_asked(audit_case->audit, log->since) && audit_case->audit->period_end == G_MAXINT64)
        ql_findings_add(log->findings,
                        &(QlDraftFinding){QL_KIND_LEFT_OUT, log->name, file->listed->path,
                                          .after = audit_case->report->time, .hint = NEWER},
                        "the text past the snapshot is left out, though it lies in the period");
}

void ql_period_report_end(QlCase *audit_case)
{
    const QlAudit *audit = audit_case->audit;
    gint64 time = audit_case->report->time;
    if (is_asked(audit, QL_NO_TIME) && time != QL_NO_TIME && audit->period_end > time)
        ql_findings_add(audit_case->findings,
                        &(QlDraftFinding){QL_KIND_LEFT_OUT, .after = time, .hint = NEWER},
                        "the period ends after the snapshot, so its last part is left out");
}
