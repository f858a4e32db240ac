/* Judges the ledger's volumes: each must be whole, or old enough to be pruned. */
#include "verify/history.h"
#include "verify/memory.h"
#include "verify/window.h"

static bool is_old(const QlCase *audit_case, const QlVolume *volume, QlLane lane)
{
    return volume->opened > 0 && ql_window_of(audit_case->audit, NULL) != QL_NO_TIME &&
           ql_timeline_at(audit_case->timeline, &volume->opened_at, lane) + QL_PRUNE_SECONDS <=
               ql_window_earliest(audit_case->audit);
}

bool ql_volume_may_be_pruned(const QlCase *audit_case, const QlVolume *volume)
{
    return is_old(audit_case, volume, QL_LANE_ACCEPTED);
}

static bool is_bare(const QlVolume *volume)
{
    return volume->records == 1 && !volume->first_damage;
}

char *ql_volume_identify(const QlVolume *volume)
{
    QlId gaps = ql_gaps_unended(&volume->gaps);
    return g_strdup_printf("%" G_GUINT64_FORMAT " %s", volume->number, ql_id_text(&gaps).text);
}

static void report_damage(QlCase *audit_case, const QlVolume *volume, const QlVolume *next)
{
    guint64 first = volume->first_damage ? volume->first_damage : volume->last_record + 1;
    g_autofree char *identity = ql_volume_identify(volume);
    QlDraftFinding draft = {QL_KIND_LEDGER, .after = volume->opened,
                            .before = next ? next->opened : 0, .identity = identity};
    if (first > volume->last_record)
        draft.after = volume->last_time;
    if (next ? next->recovery && next->number == volume->number + 1 : audit_case->has_restarted)
        draft.kind = QL_KIND_POWER_LOSS;
    else if (!next && audit_case->is_state_damaged)
        draft.kind = QL_KIND_DAMAGED_STATE;
    if (draft.kind == QL_KIND_POWER_LOSS && next && is_old(audit_case, volume, QL_LANE_ACCEPTED))
        return;
    ql_findings_add(
        audit_case->findings, &draft,
        "ledger volume %" G_GUINT64_FORMAT " %s record %" G_GUINT64_FORMAT "%s", volume->number,
        first > volume->last_record ? "lacks everything from" : "is damaged from", first,
        draft.kind == QL_KIND_POWER_LOSS ? ", which the host puts down to a power loss" : "");
}

/* The first `count` volumes have no bodies, and the rest of the ledger follows. */
static void judge_pruned(QlCase *audit_case, const QlVolume *volumes, guint count)
{
    const QlVolume *last = &volumes[count - 1];
    g_autofree char *identity = g_strdup_printf("%" G_GUINT64_FORMAT, last->number);
    QlDraftFinding draft = {QL_KIND_PRUNED_EARLY, .before = volumes[count].opened,
                            .identity = identity};
    const char *fault = ", though its chains may lie in the window";
    audit_case->is_pruned = true;
    if (audit_case->memory)
        audit_case->memory->pruned = last->number;
    if (is_old(audit_case, last, QL_LANE_ACCEPTED)) {
        draft.kind = QL_KIND_EXPIRED;
        fault = "";
    } else if (is_old(audit_case, last, QL_LANE_ALL)) {
        draft.kind = QL_KIND_HELD_BY_CLOCK;
        draft.identity = audit_case->unaccepted_step;
        fault = ", which a forward step of the clock keeps in the window";
    } else if (ql_window_of(audit_case->audit, NULL) == QL_NO_TIME) {
        draft.kind = QL_KIND_PRUNED;
        fault = "";
    }
    ql_findings_add(audit_case->findings, &draft,
                    "the ledger is pruned up to volume %" G_GUINT64_FORMAT "%s", last->number,
                    fault);
}

static guint count_pruned(const QlCase *audit_case, const QlVolume *volumes, guint length)
{
    guint count = 0;
    while (count + 1 < length && is_bare(&volumes[count]) &&
           (!volumes[count + 1].recovery || is_old(audit_case, &volumes[count], QL_LANE_ALL)))
        count++;
    return count;
}

static void check_numbers(QlCase *audit_case, const QlVolume *volumes, guint length)
{
    for (guint i = 0; i < length; i++) {
        guint64 expected = i > 0 ? volumes[i - 1].number + 1 : 1;
        if (volumes[i].number != expected)
            ql_findings_add(
                audit_case->findings,
                &(QlDraftFinding){QL_KIND_LEDGER, .after = i > 0 ? volumes[i - 1].last_time : 0,
                                  .before = volumes[i].opened},
                "the ledger lacks %s, from number %" G_GUINT64_FORMAT,
                ql_counted(volumes[i].number - expected, "volume", "volumes").text, expected);
    }
}

void ql_history_judge_volumes(const QlHistory *history)
{
    QlCase *audit_case = history->audit_case;
    const QlVolume *volumes = (const QlVolume *)(const void *)history->volumes->data;
    guint length = history->volumes->len;
    if (!volumes)
        return;
    check_numbers(audit_case, volumes, length);
    guint pruned = count_pruned(audit_case, volumes, length);
    if (pruned > 0)
        judge_pruned(audit_case, volumes, pruned);
    for (guint i = pruned; i < length; i++) {
        const QlVolume *volume = &volumes[i];
        const QlVolume *next = i + 1 < length ? volume + 1 : NULL;
        if (next && is_bare(volume) && !next->recovery)
            ql_findings_add(audit_case->findings,
                            &(QlDraftFinding){QL_KIND_PRUNED_EARLY, .after = volume->opened,
                                              .before = next->opened},
                            "ledger volume %" G_GUINT64_FORMAT
                            " is pruned, though an older one is not",
                            volume->number);
        else if (volume->first_damage || volume->records == 0 || (next && !volume->is_ended))
            report_damage(audit_case, volume, next);
    }
}
