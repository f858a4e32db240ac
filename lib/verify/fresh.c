#include "verify/fresh.h"

#include "format/clock.h"
#include "verify/window.h"

#define HOUR_SECONDS INT64_C(3600)

QlCounted ql_counted_duration(gint64 seconds)
{
    if (seconds >= 2 * QL_DAY_SECONDS)
        return ql_counted((guint64)(seconds / QL_DAY_SECONDS), "day", "days");
    if (seconds >= 3 * HOUR_SECONDS)
        return ql_counted((guint64)(seconds / HOUR_SECONDS), "hour", "hours");
    return seconds >= 600 ? ql_counted((guint64)seconds / 60, "minute", "minutes")
                          : ql_counted((guint64)seconds, "second", "seconds");
}

static void judge_challenge(QlCase *audit_case)
{
    const QlReport *report = audit_case->report;
    if (g_strcmp0(report->challenge, audit_case->audit->challenge) == 0)
        return;
    ql_findings_add(audit_case->findings,
                    &(QlDraftFinding){QL_KIND_CHALLENGE, .after = report->time},
                    "%s, so it may be an old one played again",
                    report->challenge ? "the snapshot answers another challenge"
                                      : "no proven snapshot answers a challenge");
}

/* A snapshot from the future would stay fresh for as long as whoever dated it liked. */
static void judge_age(QlCase *audit_case)
{
    gint64 time = audit_case->report->time;
    gint64 most = audit_case->audit->max_age;
    gint64 now = ql_clock_now();
    QlDraftFinding draft = {QL_KIND_TOO_OLD, .after = time};
    if (time == QL_NO_TIME)
        ql_findings_add(audit_case->findings, &draft, "no snapshot is proven, so it has no age");
    else if (ql_clock_distance(time, now) > most)
        ql_findings_add(audit_case->findings, &draft, "the snapshot is %s %s; the limit is %s",
                        ql_counted_duration(ql_clock_distance(time, now)).text,
                        time < now ? "old" : "ahead of this machine's clock",
                        ql_counted_duration(most).text);
}

/* The claim is not authentic, so it excuses nothing. */
static void note_narrowed(QlCase *audit_case)
{
    const QlEvidence *evidence = audit_case->evidence;
    if (evidence && faccessat(evidence->dir, QL_FILE_NARROWED, F_OK, AT_EACCESS) == 0)
        ql_findings_add(audit_case->findings, &(QlDraftFinding){QL_KIND_NARROWED},
                        "the export says that it was narrowed; what it leaves out is missing, "
                        "unless you verify with the --log and --since that you asked it for");
}

void ql_fresh_judge_snapshot(QlCase *audit_case)
{
    if (audit_case->audit->challenge)
        judge_challenge(audit_case);
    if (audit_case->audit->max_age > 0)
        judge_age(audit_case);
    note_narrowed(audit_case);
}

/* Nothing was meant to run between `init` and the first writer, which may need a new volume. */
static bool follows_init(const QlHistory *history, const QlRecord *record)
{
    if (record->volume == 1)
        return record->record <= 2 && record->kind != QL_RECORD_HEAD;
    const QlVolume *first =
        history->volumes->len == 1 ? &g_array_index(history->volumes, QlVolume, 0) : NULL;
    return record->kind == QL_RECORD_VOLUME && first && first->is_ended && first->last_record == 2;
}

/* What a beat promises is the host's word, so it does not count here. Records may be pruned from
 * before the window, but none from within it. */
bool ql_fresh_judge_silence(const QlHistory *history, const QlRecord *record, const char *identity)
{
    QlCase *audit_case = history->audit_case;
    gint64 most = audit_case->audit->max_silence;
    gint64 window = ql_window_earliest(audit_case->audit);
    gint64 from = history->is_continuous ? history->last_time : MAX(history->last_time, window);
    if (most <= 0 || follows_init(history, record) || record->time < window ||
        record->time - from <= most)
        return false;
    ql_findings_add(audit_case->findings,
                    &(QlDraftFinding){QL_KIND_SILENCE, .after = history->last_time,
                                      .before = record->time, .identity = identity},
                    "the host's ledger is silent for %s; the limit is %s",
                    ql_counted_duration(record->time - from).text, ql_counted_duration(most).text);
    return true;
}
