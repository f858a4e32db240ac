#include "prove/volumes.h"

#include "prove/crash.h"

bool ql_volume_is_old(const QlCheckedLedger *ledger, const QlDemands *demands,
                      const QlCheckedVolume *volume, QlLane lane)
{
    return volume->opened > 0 &&
           ql_timeline_at(ledger->timeline, &volume->opened_at, lane) + QL_PRUNE_SECONDS <=
               ql_demands_earliest(demands);
}

/* `next` is NULL for the last volume. Returns whether a declared crash explains the damage. */
static bool add_damage(QlCheckedLedger *ledger, const QlDemands *demands,
                       const QlCheckedVolume *volume, const QlCheckedVolume *next)
{
    guint64 first = volume->first_damage ? volume->first_damage : volume->last_record + 1;
    QlFlaw flaw = {.volume = volume->number,
                   .record = first,
                   .count = volume->last_record,
                   .after = first > volume->last_record ? volume->last_time : volume->opened,
                   .before = next ? next->opened : 0};
    if (!volume->crash) {
        flaw.kind = !next && ledger->is_state_damaged ? QL_FLAW_VOLUME_OF_DAMAGED_STATE
                                                      : QL_FLAW_DAMAGED_VOLUME;
        ql_flaws_add(&ledger->flaws, flaw);
        return false;
    }
    QlId gaps = ql_gaps_unended(&volume->gaps);
    g_autofree char *identity =
        g_strdup_printf("%" G_GUINT64_FORMAT " %s", volume->number, ql_id_text(&gaps).text);
    flaw.kind = QL_FLAW_CUT_VOLUME;
    QlLoss *loss = ql_flaws_add_loss(&ledger->flaws, flaw, QL_LOSS_POWER, identity);
    loss->has_expired = next && ql_volume_is_old(ledger, demands, volume, QL_LANE_ACCEPTED);
    ql_crash_add_loss(volume->crash, loss, false);
    return true;
}

/* The id covers which volumes are pruned, or else it would stand for those that are kept too. */
static char *identify_pruned(const QlGaps *pruned)
{
    if (ql_is_zero(&pruned->checksum, sizeof pruned->checksum))
        return g_strdup_printf("%" G_GUINT64_FORMAT, pruned->reached);
    return g_strdup_printf("%" G_GUINT64_FORMAT " %s", pruned->reached,
                           ql_id_text(&pruned->checksum).text);
}

/* Ledger time never falls, so the last volume that is pruned stands for them all. Returns whether
 * they may be, or are under a loss. */
static bool check_pruned(QlCheckedLedger *ledger, const QlDemands *demands,
                         const QlCheckedVolume *last, const QlGaps *pruned)
{
    ledger->pruned = last->number;
    if (ql_volume_is_old(ledger, demands, last, QL_LANE_ACCEPTED))
        return true;
    QlFlaw flaw = {QL_FLAW_PRUNED_EARLY, .volume = last->number, .before = last[1].opened};
    if (ql_demands_earliest(demands) == QL_NO_TIME) {
        g_autofree char *identity = identify_pruned(pruned);
        flaw.kind = QL_FLAW_PRUNED;
        ql_flaws_add_loss(&ledger->flaws, flaw, QL_LOSS_PRUNED, identity);
        return true;
    }
    if (ql_volume_is_old(ledger, demands, last, QL_LANE_ALL)) {
        flaw.kind = QL_FLAW_PRUNED_BY_CLOCK;
        flaw.loss = ledger->unaccepted_step;
    }
    ql_flaws_add(&ledger->flaws, flaw);
    return false;
}

static void check_number(QlCheckedLedger *ledger, const QlCheckedVolume *volume,
                         const QlCheckedVolume *before)
{
    guint64 expected = before ? before->number + 1 : 1;
    if (volume->number != expected)
        ql_flaws_add(&ledger->flaws,
                     (QlFlaw){QL_FLAW_ABSENT_VOLUMES, .volume = expected,
                              .count = volume->number - expected,
                              .after = before ? before->last_time : 0, .before = volume->opened});
}

guint64 ql_volumes_count(QlCheckedLedger *ledger, const QlDemands *demands, const GArray *volumes)
{
    guint64 count = 0;
    guint64 pruned = 0;
    QlGaps numbers = {0}; /* of the pruned volumes */
    const QlCheckedVolume *last_pruned = NULL;
    for (guint i = 0; i < volumes->len; i++) {
        const QlCheckedVolume *volume = &g_array_index(volumes, QlCheckedVolume, i);
        const QlCheckedVolume *next = i + 1 < volumes->len ? volume + 1 : NULL;
        check_number(ledger, volume, i > 0 ? volume - 1 : NULL);
        if (next && ql_volume_is_bare(volume) &&
            (!volume->crash || ql_volume_is_old(ledger, demands, volume, QL_LANE_ALL))) {
            pruned++;
            ql_gaps_prove(&numbers, volume->number, volume->number);
            last_pruned = volume;
        } else if (volume->records > 0 && !volume->first_damage && (volume->is_ended || !next)) {
            count++;
        } else {
            count += add_damage(ledger, demands, volume, next);
        }
    }
    return last_pruned && check_pruned(ledger, demands, last_pruned, &numbers) ? count + pruned
                                                                               : count;
}
