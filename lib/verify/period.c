#include "verify/period.h"

#include "format/clock.h"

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
                    &(QlSighting){QL_KIND_EDGE, .after = audit_case->edges.from,
                                  .before = audit_case->edges.to},
                    "%s at the edges of the period may lie outside it, as early as %s or as late "
                    "as %s: times are proven for each checkpoint interval, not for each line",
                    ql_counted(audit_case->edge_entries, "entry", "entries").text, from, to);
}
