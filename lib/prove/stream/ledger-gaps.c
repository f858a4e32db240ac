#include "prove/stream/ledger-gaps.h"

/* A pass over one sender's volumes. */
typedef struct {
    const QlStreamRules *rules;
    const QlSender *sender;
    QlSubtotal *totals;
    QlLateStart *start;
} Pass;

static void tell(const Pass *pass, QlSeen kind, const QlPart *near, guint64 volume)
{
    ql_rules_tell(pass->rules, (QlStreamEvent){kind, near->from, near->from, .sender = pass->sender,
                                               .before = near->first_time, .number = volume});
}

/* Records that the files never had come only as copies, if at all. */
static void count_lack(const Pass *pass, QlSeen kind, const QlPart *near, guint64 rank,
                       guint64 count)
{
    if (rank < pass->sender->first_original) {
        pass->start->due += count;
        ql_rank_bind(rank, &pass->start->checksum);
    } else {
        tell(pass, kind, near, rank >> 32);
    }
}

static void count_volume(const Pass *pass, const QlReceivedVolume *volume, bool is_last)
{
    const QlPositions *arrived = &volume->arrived;
    guint64 number = volume->facts.number;
    pass->totals->counted += ql_part_length(ql_positions_part(arrived, 0));
    for (guint i = 1; i < arrived->parts->len; i++) {
        const QlPart *part = ql_positions_part(arrived, i);
        pass->totals->counted += ql_part_length(part);
        ql_rank_bind(ql_record_rank(number, ql_positions_part(arrived, i - 1)->last),
                     &pass->start->checksum);
        count_lack(pass, QL_SEEN_VOLUME_GAP, part, ql_record_rank(number, part->first - 1),
                   ql_positions_gap(arrived, i));
    }
    if (volume->facts.end ? volume->facts.end == arrived->top->last : is_last)
        pass->totals->counted++;
    else if (volume->facts.end)
        tell(pass, QL_SEEN_VOLUME_AFTER_END, arrived->top, number);
    else
        count_lack(pass, QL_SEEN_VOLUME_NO_END, arrived->top,
                   ql_record_rank(number, arrived->top->last + 1), 1);
}

/* `expected` is 0 after a volume with no end. */
static void count_link(const Pass *pass, const QlReceivedVolume *volume, guint64 expected)
{
    guint64 number = volume->facts.number;
    if (ql_subtotal_require(pass->totals, !expected || number == expected))
        return;
    if (number > expected)
        count_lack(pass, QL_SEEN_VOLUME_MISSING, volume->arrived.top, ql_record_rank(expected, 1),
                   1);
    else
        tell(pass, QL_SEEN_VOLUME_SKIPPED, volume->arrived.top, number);
}

void ql_ledger_gaps_count(const QlStreamRules *rules, const QlSender *sender, QlLateStart *start)
{
    const Pass pass = {rules, sender, &sender->host->totals, start};
    guint64 first = ql_rules_first_volume(rules, sender);
    guint64 expected = first;
    for (guint i = 0; i < sender->volumes->len; i++) {
        const QlReceivedVolume *volume = sender->volumes->pdata[i];
        if (volume->facts.number < first) {
            pass.totals->counted += volume->arrived.top->last + 1;
            expected = MAX(first, volume->facts.next);
            continue;
        }
        count_link(&pass, volume, expected);
        count_volume(&pass, volume, i + 1 == sender->volumes->len);
        expected = volume->facts.next;
    }
    const QlReceivedVolume *last = sender->volumes->pdata[sender->volumes->len - 1];
    if (!ql_subtotal_require(pass.totals, sender->last_sent >> 32 < first ||
                                              sender->last_sent <= ql_sender_last_record(sender)))
        count_lack(&pass, QL_SEEN_LEDGER_CUT, last->arrived.top, sender->last_sent, 1);
}
