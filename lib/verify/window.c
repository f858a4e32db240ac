#include "verify/window.h"

gint64 ql_window_of(const QlAudit *audit, const char *log)
{
    return ql_windows_find(audit->windows, log);
}

gint64 ql_window_earliest(const QlAudit *audit)
{
    gint64 earliest = ql_window_of(audit, NULL);
    for (guint i = 0; i < audit->windows->len; i++)
        earliest = MIN(earliest, g_array_index(audit->windows, QlWindow, i).time);
    return earliest;
}

static gint64 latest_entry(const QlCase *audit_case, const QlListedChain *chain, QlLane lane)
{
    bool is_ended = chain->lost || (chain->has_end && chain->end.kind == QL_MARK_CLOSE);
    return ql_chain_latest(audit_case->timeline, &chain->opened_at,
                           is_ended ? &chain->ended_at : NULL, lane);
}

void ql_window_apply(QlCase *audit_case, QlAuditedLog *log)
{
    log->since = ql_window_of(audit_case->audit, log->name);
    log->has_past = audit_case->is_pruned;
    /* With no ledger time, nothing can be shown to have expired. */
    bool expired = !audit_case->is_delegated;
    bool held_by_clock = expired;
    for (guint i = 0; i < log->chains->len; i++) {
        QlListedChain *chain = log->chains->pdata[i];
        /* Only a log's last chain can be open. */
        if (chain->has_end && chain->end.kind == QL_MARK_HEAD && i + 1 < log->chains->len) {
            chain->has_end = false;
            chain->end = (QlMark){0};
        }
        expired = expired && latest_entry(audit_case, chain, QL_LANE_ACCEPTED) < log->since;
        held_by_clock = held_by_clock && latest_entry(audit_case, chain, QL_LANE_ALL) < log->since;
        chain->expired = expired;
        chain->held_by_clock = held_by_clock && !expired && audit_case->unaccepted_step;
        log->has_past |= expired;
    }
}

void ql_window_report_drops(const QlCase *audit_case, QlAuditedLog *log)
{
    QlDraftFinding draft = {QL_KIND_DROPPED, log->name};
    const QlDrop *last = NULL;
    guint64 count = 0;
    guint64 earlier = 0;
    for (guint i = 0; i < log->drops->len; i++) {
        const QlDrop *drop = &g_array_index(log->drops, QlDrop, i);
        if (ql_timeline_at(audit_case->timeline, &drop->at, QL_LANE_ACCEPTED) < log->since) {
            earlier = MIN(earlier + drop->count, QL_NUMBER_MAX);
            continue;
        }
        count = MIN(count + drop->count, QL_NUMBER_MAX);
        last = drop;
    }
    if (!last)
        return;
    /* Named by the last drop, so that it stays accepted while earlier ones expire. It is then
     * accepted in a wider window too, so the auditor is told of those. */
    g_autofree char *identity =
        g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                        last->volume, last->record, last->count);
    g_autofree char *more =
        earlier > 0 ? g_strdup_printf(", and %" G_GUINT64_FORMAT " more before the window", earlier)
                    : NULL;
    draft.identity = identity;
    draft.before = last->time;
    draft.entries = count;
    ql_findings_add(log->findings, &draft, "the host dropped %s that it could not write%s",
                    ql_counted(count, "message", "messages").text, more ? more : "");
}

void ql_window_report_staleness(QlCase *audit_case)
{
    gint64 latest = ql_window_earliest(audit_case->audit);
    for (guint i = 0; i < audit_case->logs->len; i++) {
        const QlAuditedLog *log = audit_case->logs->pdata[i];
        if (log->is_selected)
            latest = MAX(latest, log->since);
    }
    gint64 time =
        audit_case->is_state_damaged ? audit_case->damaged_after : audit_case->report->time;
    if (time == QL_NO_TIME || time >= latest)
        return;
    g_autofree char *taken = ql_time_format(time);
    g_autofree char *start = ql_time_format(latest);
    g_autofree char *identity = g_strconcat(taken, start, NULL);
    ql_findings_add(
        audit_case->findings, &(QlDraftFinding){QL_KIND_STALE, .after = time, .identity = identity},
        "the %s of %s is older than the window, which starts at %s",
        audit_case->is_state_damaged ? "ledger's last record" : "snapshot", taken, start);
}
