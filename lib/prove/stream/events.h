/* What the checks meet, for others to put into words. No verdict depends on an event's being told.
 */
#ifndef QL_PROVE_STREAM_EVENTS_H
#define QL_PROVE_STREAM_EVENTS_H

#include "prove/losses.h"
#include "prove/stream/positions.h"

typedef enum {
    QL_SEEN_NOTHING,
    /* Why a seal or a control message is wrong. */
    QL_SEEN_MESSAGE_CHANGED,
    QL_SEEN_SEAL_GARBLED,
    QL_SEEN_OTHER_HOST,
    QL_SEEN_AFTER_CLOSE,
    QL_SEEN_CONTROL_FORGED,
    QL_SEEN_HEADER_CHANGED,
    /* What an authentic control message shows. A collector hears of these too. */
    QL_SEEN_INTERVAL_CHANGED,
    QL_SEEN_POSITION_TAKEN,
    QL_SEEN_LABEL_REUSED,
    QL_SEEN_CLOSE_FORGED,
    QL_SEEN_FORK,
    QL_SEEN_LATER_CONTROL,
    QL_SEEN_LATER_RECORD,
    /* Lines that nothing proves: one, and then `count` of them. */
    QL_SEEN_NO_SEAL,
    QL_SEEN_LINES_UNSEALED,
    QL_SEEN_LINES_OF_UNKNOWN_CHAIN, /* `name` is the host's, here and in the next two */
    QL_SEEN_LINES_OF_OLD_CHAIN,
    QL_SEEN_LINES_OF_FORGED_CHAIN,
    QL_SEEN_LINES_IMPERSONATED, /* by the host `name` */
    QL_SEEN_LINES_CONVERTED,
    QL_SEEN_LINES_EXPIRED,
    QL_SEEN_LINES_NOT_COVERED,
    /* Of a chain. A gap has `count` positions, and lies before the part with the index `number`. */
    QL_SEEN_GAP,
    QL_SEEN_GAP_IN_FLIGHT,
    QL_SEEN_FIRST_SEAL_WRONG,
    QL_SEEN_PART_AFTER_CLOSE,
    QL_SEEN_PART_PREMATURE,
    QL_SEEN_PART_FAR_OFF,
    QL_SEEN_PART_IN_OLD_INTERVAL,
    QL_SEEN_NO_CHECKPOINT_YET,
    QL_SEEN_NO_CLOSE,
    QL_SEEN_KEY_LOST,
    QL_SEEN_SENDER_KILLED,
    QL_SEEN_CHAIN_EXPIRED,
    QL_SEEN_DECLARED_UNSEALED,
    /* Of the volume `number`. */
    QL_SEEN_VOLUME_GAP,
    QL_SEEN_VOLUME_NO_END,
    QL_SEEN_VOLUME_AFTER_END,
    QL_SEEN_VOLUME_MISSING,
    QL_SEEN_VOLUME_SKIPPED,
    QL_SEEN_LEDGER_CUT,
    /* Of a stream. */
    QL_SEEN_PAUSE,
    QL_SEEN_PAUSE_TOO_LONG,
    QL_SEEN_SILENT,
    QL_SEEN_AHEAD,
    QL_SEEN_STOPPED,
    QL_SEEN_STREAM_ABSENT,
    /* Of an installation. */
    QL_SEEN_STARTS_LATE,
    QL_SEEN_STARTS_ON_FIRST_DAY,
    QL_SEEN_STARTS_IN_WINDOW,
    QL_SEEN_NO_STREAM,
    QL_SEEN_UNEXPECTED,
    QL_SEEN_INSTALLATION_EXPIRED,
    /* Of the files as a whole. */
    QL_SEEN_ARCHIVE_BROKEN,
    QL_SEEN_TOO_COSTLY,
    QL_SEEN_NO_HOST,
    QL_SEEN_NO_HOST_LIST,
    QL_SEEN_KINDS,
} QlSeen;

/* What does not apply is NULL or 0. */
typedef struct {
    QlSeen kind;
    QlWhere from, to;
    /* Each of these implies those after it. */
    const struct QlReceivedChain *chain;
    struct QlReceivedStream *stream;
    const struct QlSender *sender;
    const struct QlHost *host;

    guint64 entries; /* that it leaves unverified */
    gint64 after, before;
    guint64 count, number;
    const char *name;
    const char *identity; /* tells it from others of its kind */
    const QlLoss *loss;
} QlStreamEvent;

#endif
