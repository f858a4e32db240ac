/* What one sender's ledger and streams lack. */
#include "audit/stream/stream-audit.h"

static void report_ledger(QlHearing *hearing, const QlSender *sender, const QlPart *near,
                          guint64 volume, const char *what)
{
    ql_hearing_report(
        hearing, ql_hearing_sheet(hearing, sender->host, NULL), near->from, near->from,
        (QlDraftFinding){
            QL_KIND_LEDGER, .before = near->first_time,
            .hint = "chains may be hidden; check the relays and the collector, and their queues"},
        "volume %" G_GUINT64_FORMAT " of the streams' ledger %s", volume, what);
}

static void bind_rank(QlFront *front, guint64 rank)
{
    ql_checksum_add(&front->checksum, ql_span(&(guint64){GUINT64_TO_LE(rank)}, sizeof rank));
}

/* Records that the files never had come only as copies, if at all. */
static void judge_lack(QlHearing *hearing, const QlSender *sender, const QlPart *near, guint64 rank,
                       QlFront *front, const char *what)
{
    if (rank < sender->first_original) {
        front->is_lacking = true;
        bind_rank(front, rank);
    } else {
        report_ledger(hearing, sender, near, rank >> 32, what);
    }
}

static void sweep_volume(QlHearing *hearing, const QlSender *sender, const QlReceivedVolume *volume,
                         bool is_last, QlFront *front)
{
    const QlPositions *arrived = &volume->arrived;
    guint64 number = volume->facts.number;
    for (guint i = 1; i < arrived->parts->len; i++) {
        bind_rank(front, ql_record_rank(number, ql_positions_part(arrived, i - 1)->last));
        judge_lack(hearing, sender, ql_positions_part(arrived, i),
                   ql_record_rank(number, ql_positions_part(arrived, i)->first - 1), front,
                   "lacks records before this one");
    }
    if (!volume->facts.end && !is_last)
        judge_lack(hearing, sender, arrived->top, ql_record_rank(number, arrived->top->last + 1),
                   front, "has no end");
    else if (volume->facts.end && volume->facts.end != arrived->top->last)
        report_ledger(hearing, sender, arrived->top, number, "goes on after its end");
}

static void sweep_ledger(QlHearing *hearing, const QlSender *sender, QlFront *front)
{
    guint64 first = ql_hearing_first_volume(hearing, sender);
    guint64 expected = first;
    for (guint i = 0; i < sender->volumes->len; i++) {
        const QlReceivedVolume *volume = sender->volumes->pdata[i];
        guint64 number = volume->facts.number;
        if (number < first) {
            expected = MAX(first, volume->facts.next);
            continue;
        }
        if (expected && number > expected)
            judge_lack(hearing, sender, volume->arrived.top, ql_record_rank(expected, 1), front,
                       "is missing");
        else if (number < expected)
            report_ledger(hearing, sender, volume->arrived.top, number,
                          "was skipped by the one before");
        sweep_volume(hearing, sender, volume, i + 1 == sender->volumes->len, front);
        expected = volume->facts.next;
    }
    const QlReceivedVolume *last = sender->volumes->pdata[sender->volumes->len - 1];
    if (sender->last_sent >> 32 >= first && sender->last_sent > ql_sender_last_record(sender))
        judge_lack(hearing, sender, last->arrived.top, sender->last_sent, front,
                   "lacks records at its end");
}

static void add_notes(QlHearing *hearing, const QlReceivedStream *stream, QlSheet *sheet)
{
    guint64 reordered = 0;
    guint64 duplicates = 0;
    for (guint i = 0; i < stream->chains->len; i++) {
        reordered += ql_received_chain(stream, i)->facts.reordered;
        duplicates += ql_received_chain(stream, i)->facts.duplicates;
    }
    if (reordered > 0)
        ql_hearing_report(hearing, sheet, 0, 0, (QlDraftFinding){QL_KIND_REORDERED},
                          "%s came after later ones; the numbers in the seals give the true order",
                          ql_counted(reordered, "message", "messages").text);
    if (duplicates > 0)
        ql_hearing_report(hearing, sheet, 0, 0, (QlDraftFinding){QL_KIND_DUPLICATE},
                          "%s came again, unchanged",
                          ql_counted(duplicates, "message", "messages").text);
    if (sheet->relayed > 0)
        ql_hearing_report(hearing, sheet, 0, 0, (QlDraftFinding){QL_KIND_RELAYED},
                          "%s named other hosts, and only this one vouches for that",
                          ql_counted(sheet->relayed, "message", "messages").text);
    if (sheet->pauses > 0)
        ql_hearing_report(
            hearing, sheet, 0, 0,
            (QlDraftFinding){QL_KIND_PAUSE, .after = sheet->pause_from, .before = sheet->pause_to},
            "the metronome had %s, the longest of %" G_GINT64_FORMAT " seconds",
            ql_counted(sheet->pauses, "pause", "pauses").text, sheet->pause_to - sheet->pause_from);
}

static void judge_unsealed(QlHearing *hearing, const QlReceivedChain *chain, QlSheet *sheet)
{
    QlIdText identity = ql_id_text(&chain->opening.id);
    if (chain->opening.unsealed > 0 && chain->opening.time >= hearing->since)
        ql_hearing_report(
            hearing, sheet, 0, 0,
            (QlDraftFinding){QL_KIND_UNSEALED, .entries = chain->opening.unsealed,
                             .before = chain->opening.time, .identity = identity.text},
            "the sender declares that it could not write its state, and sent %s with no seal",
            ql_counted(chain->opening.unsealed, "message", "messages").text);
}

/* Returns whether it is live. */
static bool sweep_stream(QlHearing *hearing, const QlReceivedStream *stream, QlFront *front)
{
    QlSheet *sheet = ql_hearing_sheet(hearing, NULL, stream);
    bool is_at_front = true;
    for (guint i = 0; i < stream->chains->len; i++) {
        const QlReceivedChain *chain = ql_received_chain(stream, i);
        if (i > 0 && ql_received_chain(stream, i - 1)->facts.close)
            ql_hearing_pause(hearing, stream, sheet->proven, chain->opening.time);
        if (i == 0 && chain->opening.has_previous && hearing->since != QL_NO_TIME)
            ql_hearing_pause(hearing, stream, hearing->since, chain->opening.time);
        judge_unsealed(hearing, chain, sheet);
        sheet->proven = ql_sweep_chain(hearing, chain, &is_at_front, front);
    }
    return ql_silence_is_live(hearing, stream, sheet->proven);
}

/* Every stream carries the records of the others, which may go to other collectors. */
static void judge_absent(QlHearing *hearing, const QlReceivedStream *stream)
{
    for (guint i = 0; i < stream->chains->len; i++) {
        const QlReceivedChain *chain = ql_received_chain(stream, i);
        bool is_new = !chain->facts.close && i + 1 == stream->chains->len &&
                      ql_silence_is_recent(hearing, stream, chain->opening.time) &&
                      chain->opening.time - hearing->until <= ql_silence_patience(hearing, stream);
        /* Its first beat may be yet to come, and nothing of it is proven until then. */
        if (is_new)
            ql_hearing_sheet(hearing, NULL, stream)->proven = chain->opening.time;
        if (ql_hearing_is_expired(hearing, chain) || chain->facts.close == 1 || is_new)
            continue;
        QlIdText identity = ql_id_text(&stream->sender->installation);
        ql_hearing_report(hearing, ql_hearing_sheet(hearing, NULL, stream), 0, 0,
                          (QlDraftFinding){QL_KIND_MISSING_STREAM, .identity = identity.text},
                          "the host's ledger lists this stream, but none of its messages is here");
        return;
    }
}

static void report_front(QlHearing *hearing, const QlSender *sender, const QlFront *front)
{
    QlIdText identity = ql_id_text(&front->checksum);
    bool has_window = hearing->since != QL_NO_TIME;
    bool is_in_window = has_window && sender->earliest > hearing->since &&
                        !ql_hearing_has_early(hearing, sender->host);
    QlDraftFinding draft = {
        is_in_window ? QL_KIND_MISSING : QL_KIND_OLDEST_MISSING, .entries = front->positions,
        .before = sender->earliest < QL_TIME_MAX ? sender->earliest : 0, .identity = identity.text,
        .hint = "give the earlier files too, or a --since whose whole day, from midnight UTC, they "
                "cover"};
    ql_hearing_report(hearing, ql_hearing_sheet(hearing, sender->host, NULL),
                      sender->host->first_proven, sender->host->first_proven, draft,
                      "these files do not reach back to the start of %s",
                      !has_window    ? "this host's streams"
                      : is_in_window ? "the window"
                                     : "the window's first day");
}

/* Returns whether one is live. */
static bool sweep_streams(QlHearing *hearing, const GPtrArray *streams, QlFront *front)
{
    bool is_any_here = false;
    for (guint i = 0; i < streams->len; i++)
        is_any_here |= ((QlReceivedStream *)streams->pdata[i])->is_present;
    bool is_live = false;
    for (guint i = 0; i < streams->len; i++)
        if (!is_any_here || ((QlReceivedStream *)streams->pdata[i])->is_present)
            is_live |= sweep_stream(hearing, streams->pdata[i], front);
    for (guint i = 0; i < streams->len; i++) {
        const QlReceivedStream *stream = streams->pdata[i];
        if (is_any_here && !stream->is_present) {
            judge_absent(hearing, stream);
        } else {
            QlSheet *sheet = ql_hearing_sheet(hearing, NULL, stream);
            ql_silence_judge(hearing, stream, sheet, is_live);
            add_notes(hearing, stream, sheet);
        }
    }
    return is_live;
}

bool ql_sweep_sender(QlHearing *hearing, QlSender *sender)
{
    QlFront front = {.checksum = sender->installation};
    /* A lack is named by one of its ends, and must not grow at the other once it is accepted. */
    bind_rank(&front, sender->first_original);
    sweep_ledger(hearing, sender, &front);
    bool is_live = sweep_streams(hearing, sender->streams, &front);
    if (front.is_lacking)
        report_front(hearing, sender, &front);
    else if (sender->streams->len == 0)
        ql_hearing_report(hearing, ql_hearing_sheet(hearing, sender->host, NULL), 0, 0,
                          (QlDraftFinding){QL_KIND_MISSING_HOST},
                          "records of this host are here, but none that opens a stream");
    return is_live;
}
