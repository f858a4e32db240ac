#include "explain/ledger-times.h"

#define STEP_SECONDS 300
/* A host is rarely off for longer. */
#define LEAP_SECONDS (30 * QL_DAY_SECONDS)
#define LATE_SECONDS 5

/* Whether a beat had promised a record well before this one. */
static bool is_after_pause(const QlRecord *record, const QlPreceding *preceding)
{
    return preceding->is_continuous && preceding->promised > 0 &&
           record->time - preceding->time > 2 * (gint64)preceding->promised + LATE_SECONDS;
}

void ql_explain_pause(const QlRecord *record, const QlPreceding *preceding, GArray *pauses)
{
    QlStretch pause = {QL_STRETCH_STOPPED, preceding->time, record->time};
    if (is_after_pause(record, preceding) &&
        (pauses->len == 0 || g_array_index(pauses, QlStretch, pauses->len - 1).to <= pause.from))
        g_array_append_val(pauses, pause);
}

void ql_explain_record_time(const QlRecord *record, const QlPreceding *preceding,
                            const QlDemands *demands, QlFindings *findings)
{
    gint64 gap = record->time - preceding->time;
    bool is_step = gap < -STEP_SECONDS || gap >= LEAP_SECONDS;
    bool is_silence = demands->max_silence > 0 && gap > demands->max_silence;
    if (!preceding->is_continuous || is_silence ||
        !(is_step || is_after_pause(record, preceding)) ||
        MAX(record->time, preceding->time) < ql_demands_earliest(demands))
        return;
    g_autofree char *identity =
        g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT,
                        record->volume, record->record, record->time);
    QlDraftFinding note = {is_step ? QL_KIND_CLOCK_STEP : QL_KIND_PAUSE, .after = preceding->time,
                           .before = record->time, .identity = identity};
    QlCounted length = ql_counted_duration(ABS(gap));
    if (gap < 0)
        ql_findings_add(findings, &note, "the host's clock went back by %s", length.text);
    else if (is_step)
        ql_findings_add(findings, &note,
                        "the host's clock went forward by %s, or nothing ran for that long",
                        length.text);
    else
        ql_findings_add(findings, &note, "the metronome paused for %s", length.text);
}
