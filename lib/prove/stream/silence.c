/* Whether a stream has been heard from lately, which alone bounds what can be cut off its end. */
#include "audit/stream/stream-audit.h"
#include "format/clock.h"

static bool is_stopped(const QlReceivedStream *stream)
{
    return ql_received_last_chain(stream)->facts.ending == QL_ENDING_STOPPED;
}

static gint64 usual_patience(const QlReceivedStream *stream)
{
    return MAX(ql_received_patience(stream), is_stopped(stream) ? QL_GRACE_SECONDS : 0);
}

gint64 ql_silence_patience(const QlHearing *hearing, const QlReceivedStream *stream)
{
    return hearing->audit->max_silence ? hearing->audit->max_silence : usual_patience(stream);
}

/* No --max-silence makes up for a stream that has proven nothing in the window. */
bool ql_silence_is_recent(const QlHearing *hearing, const QlReceivedStream *stream, gint64 proven)
{
    return hearing->until - proven <= ql_silence_patience(hearing, stream) &&
           (proven >= hearing->since || hearing->until - proven <= usual_patience(stream));
}

static bool is_ahead(gint64 proven)
{
    return proven - ql_clock_now() > QL_GRACE_SECONDS;
}

bool ql_silence_is_live(const QlHearing *hearing, const QlReceivedStream *stream, gint64 proven)
{
    return ql_silence_is_recent(hearing, stream, proven) && !is_ahead(proven);
}

/* With no live stream, nothing shows how far the ledger goes, and its end could be cut off with
 * the streams that it lists. So that end is accepted together with each stream's own. */
static QlIdText identify(const QlReceivedStream *stream, gint64 proven, bool is_live)
{
    QlId checksum = ql_sweep_end(ql_received_last_chain(stream), proven);
    if (!is_live) {
        guint64 rank = GUINT64_TO_LE(ql_sender_last_record(stream->sender));
        ql_checksum_add(&checksum, ql_span(&rank, sizeof rank));
    }
    return ql_id_text(&checksum);
}

void ql_silence_judge(QlHearing *hearing, const QlReceivedStream *stream, QlSheet *sheet,
                      bool is_live)
{
    QlIdText identity = identify(stream, sheet->proven, is_live);
    QlDraftFinding draft = {QL_KIND_SILENT, .after = sheet->proven, .identity = identity.text};
    QlWhere where = ql_received_last_chain(stream)->arrived.top->to;
    if (!ql_silence_is_recent(hearing, stream, sheet->proven)) {
        g_autofree char *time = ql_time_format(sheet->proven);
        ql_hearing_report(hearing, sheet, where, where, draft,
                          "this stream %s %s, so what came later may have been cut off",
                          is_stopped(stream) ? "was stopped, and has proven nothing since"
                                             : "has proven nothing since",
                          time);
    } else if (is_ahead(sheet->proven)) {
        draft.hint = "set the clocks of the host and of this machine";
        ql_hearing_report(
            hearing, sheet, where, where, draft,
            "this stream's last time is in the future, so it cannot show that nothing was cut off");
    } else if (is_stopped(stream)) {
        draft.kind = QL_KIND_STOPPED;
        ql_hearing_report(hearing, sheet, where, where, draft,
                          "the sender has stopped this stream");
    }
}
