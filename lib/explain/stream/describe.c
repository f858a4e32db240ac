#include "explain/stream/describe.h"

#include "format/clock.h"

#define WHO_WROTE "find out what wrote it"
#define EARLIER_FILES "give the earlier files too, or say with --since from when they are kept"
#define WHOLE_DAY                                                                                  \
    "give the earlier files too, or a --since whose whole day, from midnight UTC, they cover"
#define TOO_SHORT "these files do not reach back to the start of "
#define HIDDEN "chains may be hidden; check the relays and the collector, and their queues"
/* Of the parts after a gap that are searched for a time. */
#define MOST_PARTS 64

typedef char *Describe(const QlStreamEvent *event);

static QlCounted lines(guint64 count)
{
    return ql_counted(count, "line", "lines");
}

static QlCounted messages(guint64 count)
{
    return ql_counted(count, "message", "messages");
}

static QlIdText chain_id(const QlStreamEvent *event)
{
    return ql_id_text(&event->chain->opening.id);
}

static char *describe_unverified(const QlStreamEvent *event)
{
    static const char *const states[QL_SEEN_KINDS] = {
        [QL_SEEN_LINES_UNSEALED] = "not sealed, or not in the format of RFC 5424",
        [QL_SEEN_LINES_EXPIRED] = "dated before the window, and not verified",
        [QL_SEEN_LINES_NOT_COVERED] = "from hosts that this key is not for",
    };
    return g_strdup_printf("%s here %s %s", lines(event->count).text,
                           ql_plural(event->count, "is", "are"), states[event->kind]);
}

static char *describe_volume(const QlStreamEvent *event)
{
    static const char *const states[QL_SEEN_KINDS] = {
        [QL_SEEN_VOLUME_GAP] = "lacks records before this one",
        [QL_SEEN_VOLUME_NO_END] = "has no end",
        [QL_SEEN_VOLUME_AFTER_END] = "goes on after its end",
        [QL_SEEN_VOLUME_MISSING] = "is missing",
        [QL_SEEN_VOLUME_SKIPPED] = "was skipped by the one before",
        [QL_SEEN_LEDGER_CUT] = "lacks records at its end",
    };
    return g_strdup_printf("volume %" G_GUINT64_FORMAT " of the streams' ledger %s", event->number,
                           states[event->kind]);
}

static char *describe_lines(const QlStreamEvent *event)
{
    guint64 count = event->count;
    if (event->kind == QL_SEEN_LINES_CONVERTED)
        return g_strdup_printf("%s here had LF converted to CRLF, and %s checked with that undone",
                               lines(count).text, ql_plural(count, "was", "were"));
    if (event->kind == QL_SEEN_LINES_IMPERSONATED)
        return g_strdup_printf("%s here %s this host, but only %s has sealed %s", lines(count).text,
                               ql_plural(count, "names", "name"), event->name,
                               ql_plural(count, "it", "them"));
    return g_strdup_printf("%s here %s a chain of %s that no record in these files opens",
                           lines(count).text, ql_plural(count, "names", "name"), event->name);
}

static char *describe_gap(const QlStreamEvent *event)
{
    guint32 count = (guint32)event->count;
    if (event->kind == QL_SEEN_GAP_IN_FLIGHT)
        return g_strdup_printf(
            "%s before this one may still be on the way, so the proof ends there",
            messages(count).text);
    guint32 next = ql_positions_part(&event->chain->arrived, (guint)event->number)->first;
    return g_strdup_printf("%s %s missing before this one: %s %u%s%.0u of chain %s",
                           messages(count).text, ql_plural(count, "is", "are"),
                           ql_plural(count, "number", "numbers"), next - count,
                           count > 1 ? " to " : "", count > 1 ? next - 1 : 0, chain_id(event).text);
}

static char *describe_chain(const QlStreamEvent *event)
{
    guint64 count = event->entries;
    switch (event->kind) {
    case QL_SEEN_NO_CHECKPOINT_YET:
        return g_strdup_printf(
            "the last %s of this stream %s no checkpoint yet, and %s not verified",
            messages(count).text, ql_plural(count, "has", "have"), ql_plural(count, "is", "are"));
    case QL_SEEN_NO_CLOSE:
        return g_strdup_printf(
            "chain %s has no close, though a later one follows, so its end may have been cut off",
            chain_id(event).text);
    case QL_SEEN_KEY_LOST:
        return g_strdup_printf(
            "the host declares that it lost the key of chain %s, so nothing shows where it ends",
            chain_id(event).text);
    case QL_SEEN_SENDER_KILLED:
        return g_strdup_printf(
            "the sender declares that it was killed, and %s that it had tagged by then never came",
            messages(count).text);
    case QL_SEEN_DECLARED_UNSEALED:
        return g_strdup_printf(
            "the sender declares that it could not write its state, and sent %s with no seal",
            messages(count).text);
    default:
        return g_strdup_printf("%s of chain %s, from before the window, could not be verified",
                               messages(count).text, chain_id(event).text);
    }
}

static char *describe_silence(const QlStreamEvent *event)
{
    if (event->kind == QL_SEEN_PAUSE_TOO_LONG)
        return g_strdup_printf("this stream proved nothing for %" G_GINT64_FORMAT
                               " seconds, which is longer than --max-silence",
                               event->before - event->after);
    g_autofree char *time = ql_time_format(event->after);
    bool is_stopped = ql_received_last_chain(event->stream)->facts.ending == QL_ENDING_STOPPED;
    return g_strdup_printf(
        "this stream %shas proven nothing since %s, so what came later may have been cut off",
        is_stopped ? "was stopped, and " : "", time);
}

static char *describe_installation(const QlStreamEvent *event)
{
    const QlSender *sender = event->sender;
    QlIdText installation = ql_id_text(&sender->installation);
    if (event->kind == QL_SEEN_UNEXPECTED)
        return g_strdup_printf("installation %s of this host is not among those expected",
                               installation.text);
    guint64 days = sender->epoch + (ql_sender_last_record(sender) >> 32);
    g_autofree char *end = ql_time_format((gint64)days * QL_DAY_SECONDS);
    return g_strdup_printf("these files have nothing of installation %s from %s on",
                           installation.text, end);
}

static const struct {
    QlKind kind;
    const char *text; /* the message, unless `describe` makes it */
    const char *hint;
    Describe *describe;
} wordings[QL_SEEN_KINDS] = {
    [QL_SEEN_MESSAGE_CHANGED] = {QL_KIND_CHANGED, "this message is not what was sealed"},
    [QL_SEEN_SEAL_GARBLED] = {QL_KIND_CHANGED, "this message's seal is garbled"},
    [QL_SEEN_OTHER_HOST] = {QL_KIND_CHANGED,
                            "this message names another host than the one that it was sealed with; "
                            "if all do, a daemon on the way lacks keep-hostname(yes)"},
    [QL_SEEN_AFTER_CLOSE] = {QL_KIND_CHANGED,
                             "this message claims a number after the close of its chain"},
    [QL_SEEN_CONTROL_FORGED] = {QL_KIND_CHANGED, "this control message is not authentic"},
    [QL_SEEN_HEADER_CHANGED] =
        {QL_KIND_CHANGED,
         "this control message's header is not the one that it was sent with; if none is, a daemon "
         "on the way lacks keep-hostname(yes) or keep-timestamp(yes)"},

    [QL_SEEN_INTERVAL_CHANGED] =
        {QL_KIND_CHANGED,
         "one or more of this stream's messages between two checkpoints are not what was sealed"},
    [QL_SEEN_POSITION_TAKEN] = {QL_KIND_INSERTED,
                                "a message has taken the position of this control message"},
    [QL_SEEN_LABEL_REUSED] = {QL_KIND_LEDGER,
                              "the ledger opens a second chain with this one's label"},
    [QL_SEEN_CLOSE_FORGED] = {QL_KIND_HEAD, "the close of this stream's chain is not authentic"},
    [QL_SEEN_FORK] = {QL_KIND_FORKED, "the ledger has two different records at one position, as "
                                      "after a host was restored or cloned"},
    [QL_SEEN_LATER_CONTROL] = {QL_KIND_UNSUPPORTED, "this control message is from a later release"},
    [QL_SEEN_LATER_RECORD] = {QL_KIND_UNSUPPORTED, "this record is from a later release"},

    [QL_SEEN_NO_SEAL] = {QL_KIND_INSERTED, "this line names the host, but has no seal",
                         WHO_WROTE
                         "; all of a sender's messages to this file must pass its tagging"},
    [QL_SEEN_LINES_UNSEALED] =
        {QL_KIND_UNSEALED, NULL,
         "the collector must write RFC 5424, and put messages that are not tagged in another file",
         describe_unverified},
    [QL_SEEN_LINES_OF_UNKNOWN_CHAIN] = {QL_KIND_UNSEALED, NULL, EARLIER_FILES, describe_lines},
    [QL_SEEN_LINES_OF_OLD_CHAIN] = {QL_KIND_OLDEST_MISSING, NULL, EARLIER_FILES, describe_lines},
    [QL_SEEN_LINES_OF_FORGED_CHAIN] = {QL_KIND_INSERTED, NULL, "find out what wrote them",
                                       describe_lines},
    [QL_SEEN_LINES_IMPERSONATED] = {QL_KIND_IMPERSONATED, .describe = describe_lines},
    [QL_SEEN_LINES_CONVERTED] = {QL_KIND_CONVERTED, .describe = describe_lines},
    [QL_SEEN_LINES_EXPIRED] = {QL_KIND_EXPIRED, .describe = describe_unverified},
    [QL_SEEN_LINES_NOT_COVERED] = {QL_KIND_NOT_COVERED, .describe = describe_unverified},

    [QL_SEEN_GAP] =
        {QL_KIND_MISSING, NULL,
         "check the relays and the collector, and their queues; compare with the host's own logs",
         describe_gap},
    [QL_SEEN_GAP_IN_FLIGHT] = {QL_KIND_LATER, .describe = describe_gap},
    [QL_SEEN_FIRST_SEAL_WRONG] = {QL_KIND_CHANGED,
                                  "this message is not what its first sender sealed", WHO_WROTE},
    [QL_SEEN_PART_AFTER_CLOSE] = {QL_KIND_INSERTED,
                                  "a message here claims a number after the close of its chain",
                                  WHO_WROTE},
    [QL_SEEN_PART_PREMATURE] = {QL_KIND_INSERTED,
                                "a message here claims a number that the sender had not reached",
                                WHO_WROTE},
    [QL_SEEN_PART_FAR_OFF] = {QL_KIND_UNSEALED,
                              "a message here is far from its turn, and no checkpoint covers it",
                              WHO_WROTE},
    [QL_SEEN_PART_IN_OLD_INTERVAL] =
        {QL_KIND_UNSEALED,
         "a message here is dated in the window, but its interval is older and is not all here",
         WHO_WROTE},
    [QL_SEEN_NO_CHECKPOINT_YET] = {QL_KIND_LATER, .describe = describe_chain},
    [QL_SEEN_NO_CLOSE] = {QL_KIND_TRUNCATED, .describe = describe_chain},
    [QL_SEEN_KEY_LOST] = {QL_KIND_POWER_LOSS, .describe = describe_chain},
    [QL_SEEN_SENDER_KILLED] = {QL_KIND_SENDER_KILLED, .describe = describe_chain},
    [QL_SEEN_CHAIN_EXPIRED] = {QL_KIND_EXPIRED, .describe = describe_chain},
    [QL_SEEN_DECLARED_UNSEALED] = {QL_KIND_UNSEALED, .describe = describe_chain},

    [QL_SEEN_VOLUME_GAP] = {QL_KIND_LEDGER, NULL, HIDDEN, describe_volume},
    [QL_SEEN_VOLUME_NO_END] = {QL_KIND_LEDGER, NULL, HIDDEN, describe_volume},
    [QL_SEEN_VOLUME_AFTER_END] = {QL_KIND_LEDGER, NULL, HIDDEN, describe_volume},
    [QL_SEEN_VOLUME_MISSING] = {QL_KIND_LEDGER, NULL, HIDDEN, describe_volume},
    [QL_SEEN_VOLUME_SKIPPED] = {QL_KIND_LEDGER, NULL, HIDDEN, describe_volume},
    [QL_SEEN_LEDGER_CUT] = {QL_KIND_LEDGER, NULL, HIDDEN, describe_volume},

    [QL_SEEN_PAUSE_TOO_LONG] = {QL_KIND_SILENCE, .describe = describe_silence},
    [QL_SEEN_SILENT] = {QL_KIND_SILENT, .describe = describe_silence},
    [QL_SEEN_AHEAD] =
        {QL_KIND_SILENT,
         "this stream's last time is in the future, so it cannot show that nothing was cut off",
         "set the clocks of the host and of this machine"},
    [QL_SEEN_STOPPED] = {QL_KIND_STOPPED, "the sender has stopped this stream"},
    [QL_SEEN_STREAM_ABSENT] =
        {QL_KIND_MISSING_STREAM,
         "the host's ledger lists this stream, but none of its messages is here"},

    [QL_SEEN_STARTS_LATE] = {QL_KIND_OLDEST_MISSING, TOO_SHORT "this host's streams", WHOLE_DAY},
    [QL_SEEN_STARTS_ON_FIRST_DAY] = {QL_KIND_OLDEST_MISSING, TOO_SHORT "the window's first day",
                                     WHOLE_DAY},
    [QL_SEEN_STARTS_IN_WINDOW] = {QL_KIND_MISSING, TOO_SHORT "the window", WHOLE_DAY},
    [QL_SEEN_NO_STREAM] = {QL_KIND_MISSING_HOST,
                           "records of this host are here, but none that opens a stream"},
    [QL_SEEN_UNEXPECTED] = {QL_KIND_UNEXPECTED_HOST, .describe = describe_installation},
    [QL_SEEN_INSTALLATION_EXPIRED] = {QL_KIND_EXPIRED, .describe = describe_installation},

    [QL_SEEN_ARCHIVE_BROKEN] =
        {QL_KIND_LIMIT, "this archive breaks off here, so the rest of the file was not examined",
         "if it is being compressed, audit again; if not, find out what is in it"},
    [QL_SEEN_TOO_COSTLY] = {QL_KIND_LIMIT,
                            "the files have far more gaps, copies or forged lines than honest "
                            "streams, so not all was examined",
                            "keep each stream's messages in one file at a time, give no file "
                            "twice, or verify one --host at a time"},
    [QL_SEEN_NO_HOST] = {QL_KIND_MISSING_HOST, "these files prove nothing of any host",
                         "check the PATH, and the senders"},
    [QL_SEEN_NO_HOST_LIST] =
        {QL_KIND_NOT_COVERED,
         "without --expect-hosts, a host that has vanished whole goes unnoticed"},
};

/* Under an aggregate, the messages that share an interval with a gap cannot be proven either. */
static void add_after_gap(const QlStreamEvent *gap, QlDraftFinding *draft)
{
    const QlPositions *arrived = &gap->chain->arrived;
    guint index = (guint)gap->number;
    const QlPart *next = ql_positions_part(arrived, index);
    if (gap->chain->opening.mode == QL_MODE_AGGREGATE && next->kind == QL_PART_DATA)
        draft->entries += next->count;
    for (guint i = index; i < MIN(arrived->parts->len, index + MOST_PARTS) && draft->before == 0;
         i++)
        draft->before = ql_positions_part(arrived, i)->first_time;
}

char *ql_stream_event_describe(const QlStreamEvent *event, QlDraftFinding *draft)
{
    *draft = (QlDraftFinding){wordings[event->kind].kind,  .entries = event->entries,
                              .after = event->after,       .before = event->before,
                              .identity = event->identity, .hint = wordings[event->kind].hint,
                              .loss = event->loss};
    if (event->kind == QL_SEEN_GAP)
        add_after_gap(event, draft);
    Describe *describe = wordings[event->kind].describe;
    return describe ? describe(event) : g_strdup(wordings[event->kind].text);
}
