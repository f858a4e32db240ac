/* The senders that messages have shown, and how far each has come. An audit of files and a
 * collector both check messages with it. */
#ifndef QL_PROVE_STREAM_SENDERS_H
#define QL_PROVE_STREAM_SENDERS_H

#include "prove/stream/events.h"
#include "prove/stream/label-cache.h"
#include "prove/stream/subtotal.h"
#include "wire/seal.h"

typedef struct QlSenders QlSenders;
typedef struct QlSender QlSender;
typedef struct QlReceivedStream QlReceivedStream;

typedef struct QlHost {
    char *name;
    size_t length, short_length; /* of all of it, and of its first label */
    GPtrArray *senders;
    QlWhere first_proven;
    bool has_early_lines; /* lines that cannot be checked claim to be its own from before the window
                           */
    QlSubtotal totals;    /* of its ledgers, and of the lines that name it */
} QlHost;

typedef struct {
    QlPositions arrived;
    struct QlVolumeFacts {
        guint64 number;
        guint64 next, end; /* from its last record, or 0 */
    } facts;
    gint64 superseded; /* on the clock of `shared.now`, or 0 */
} QlReceivedVolume;

/* Always in secret memory. */
typedef struct {
    QlHash outer;
    guint64 volume; /* whose outer key it is, or 0 for the stream key */
} QlOuter;

struct QlSender {
    QlSenders *all;
    QlHost *host;
    QlId installation;
    guint64 epoch;
    QlOuter *outer;               /* after the highest volume so far */
    GPtrArray *volumes, *streams; /* by number; in no order */
    guint64 first_original;       /* the lowest ql_record_rank() that did not come as a copy */
    guint64 last_sent;            /* the highest that a checkpoint says was sent */
    gint64 earliest;              /* the first time that its messages reach back to */
    bool is_marked;               /* as one of its records was, on arriving */
    /* For a collector. */
    gint64 known_since; /* on the clock of `shared.now` */
    bool is_changed, is_silent;
};

/* A stream, as it arrives. */
struct QlReceivedStream {
    QlSender *sender;
    char name[QL_STREAM_NAME_MAX + 1];
    GPtrArray *chains; /* in the ledger's order */
    bool is_present;   /* anything but its records came */
    char *title;       /* HOST/STREAM */
    QlSubtotal totals;
    struct QlStreamFacts {
        gint64 proven;   /* the time up to which it is, or QL_NO_TIME */
        guint64 relayed; /* messages that name other hosts */
        bool is_listed;  /* an audit has something to say of it */
        bool is_checked; /* its chains were searched for gaps */
    } facts;
    /* For a collector. */
    gint64 heard;    /* on the clock of `shared.now` */
    bool has_spoken; /* since the collector started */
    bool is_silent;
};

typedef enum {
    QL_ENDING_NONE,
    QL_ENDING_CLOSED,
    QL_ENDING_STOPPED,
    QL_ENDING_KILLED,
    QL_ENDING_LOST
} QlEnding;

struct QlReceivedChain {
    guint64 label;
    QlReceivedChain *twin; /* another with that label */
    QlHost *host;
    QlReceivedStream *stream;
    bool is_in_window; /* for an audit: a line that names it is */
    QlPositions arrived;
    /* From its open record. */
    struct QlOpening {
        guint64 mode, rank, metronome, is_extended;
        gint64 time;
        QlId id, digest;
        guint64 unsealed, has_previous; /* a collector does not keep these */
    } opening;
    struct QlChainFacts {
        guint32 furthest, highest;       /* of the positions that came, and of the authentic ones */
        guint32 close, ending;           /* its position, and a QlEnding */
        guint32 first_right, last_right; /* checkpoints whose intervals are right */
        guint32 right;                   /* the positions in all right intervals */
        guint32 displacement;            /* the furthest that anything came late */
        guint32 has_original;            /* its open record came, and not as a copy */
        guint32 has_traffic;             /* anything but its records came */
        gint64 last_time;                /* of its highest control entry */
        guint32 last_control;
        guint64 entries, reordered, duplicates;
        /* Two control entries that were made well apart. */
        QlWhere older, newer;
        gint64 newer_time;
    } facts;
    gint64 superseded; /* on the clock of `shared.now`, or 0 */
};

static inline guint64 ql_record_rank(guint64 volume, guint64 record)
{
    return volume << 32 | record;
}

static inline void ql_rank_bind(guint64 rank, QlId *checksum)
{
    ql_checksum_add(checksum, ql_span(&(guint64){GUINT64_TO_LE(rank)}, sizeof rank));
}

/* The rank of the last record that has come. */
static inline guint64 ql_sender_last_record(const QlSender *sender)
{
    const QlReceivedVolume *last = sender->volumes->pdata[sender->volumes->len - 1];
    return ql_record_rank(last->facts.number, last->arrived.top->last);
}

/* All but `fault` may be NULL. */
typedef struct {
    /* Hears of a fault that no one line's outcome shows. */
    void (*fault)(gpointer data, const QlStreamEvent *fault);
    /* Hears of the time between a control entry and the one before. */
    void (*beat)(gpointer data, QlReceivedStream *stream, gint64 from, gint64 to);
    /* A chain is opened, or a host is first heard of. */
    void (*met)(gpointer data, const QlHost *host, const QlReceivedChain *chain);
    /* A close or a `lost` names a chain that is not known. */
    void (*ended_unknown)(gpointer data, guint64 label);
    /* Hears of each message under an aggregate. Returns false for a copy that differs from the
     * first. */
    bool (*compare)(gpointer data, const QlReceivedChain *chain, guint32 position,
                    const QlBlock *tag, bool is_copy);
    /* Hears of each authentic record. Returns false if another has had its position. */
    bool (*is_only_record)(gpointer data, const QlReceivedVolume *volume, guint32 position,
                           const QlHash *mac);
    /* Hears of each interval that is right. */
    void (*proven)(gpointer data, const QlReceivedChain *chain, const QlSettled *settled);
} QlSendersCalls;

struct QlSenders {
    const QlKey *key; /* NULL for a collector, which knows only the senders that it is given */
    const QlSendersCalls *calls;
    gpointer data;
    QlPositionsShared shared;
    GHashTable *hosts;   /* by name */
    GHashTable *labels;  /* by their first label, hosts whose names have more */
    GHashTable *chains;  /* a set, by the label that each starts with */
    QlLabelCache *cache; /* most of those */
    GString *entry;
    guint64 right_records, wrong_records;
};

QlSenders *ql_senders_new(const QlKey *key, const QlSendersCalls *calls, gpointer data);
void ql_senders_free(QlSenders *senders);
/* Forgets what has arrived, but not the keys that it brought. Not for a collector. */
void ql_senders_rewind(QlSenders *senders);
/* By its name, or else by its name's first label if `may_be_short`. */
QlHost *ql_senders_find_host(const QlSenders *senders, QlText name, bool may_be_short);
bool ql_host_answers_to(const QlHost *host, QlText name);
/* Whether there may be a key for that host. */
bool ql_senders_covers(const QlSenders *senders, QlText host);
/* The chain with that label: that host's, if there is a choice. */
QlReceivedChain *ql_senders_find_chain(const QlSenders *senders, guint64 label, QlText host);

QlSender *ql_sender_new(QlSenders *senders, const char *host, const QlId *installation,
                        const QlOuter *outer);
/* Removes it, and its keys. Its host stays. */
void ql_sender_remove(QlSender *sender);
/* Adds a condition to the totals of the event's stream, or else of the host. If it does not hold,
 * the event is a fault. */
void ql_sender_require(const QlSender *sender, bool holds, QlStreamEvent event);
QlReceivedVolume *ql_sender_add_volume(QlSender *sender, guint64 number, const QlBlock *seed);
QlReceivedStream *ql_sender_stream(QlSender *sender, const char *name);
QlReceivedChain *ql_received_add_chain(QlReceivedStream *stream, const struct QlOpening *opening,
                                       const QlBlock *seed);

/* Notes that a position has come. */
static inline void ql_received_count(QlReceivedChain *chain, guint32 position, bool is_authentic)
{
    struct QlChainFacts *facts = &chain->facts;
    if (position < facts->furthest) {
        facts->reordered++;
        facts->displacement = MAX(facts->displacement, facts->furthest - position);
    }
    facts->furthest = MAX(facts->furthest, position);
    if (is_authentic)
        facts->highest = MAX(facts->highest, position);
}

static inline QlReceivedChain *ql_received_chain(const QlReceivedStream *stream, guint index)
{
    return stream->chains->pdata[index];
}

static inline QlReceivedChain *ql_received_last_chain(const QlReceivedStream *stream)
{
    return ql_received_chain(stream, stream->chains->len - 1);
}

/* How long a stream may prove nothing: three beats and a little. */
static inline gint64 ql_received_patience(const QlReceivedStream *stream)
{
    return 3 * (gint64)ql_received_last_chain(stream)->opening.metronome + 5;
}

#endif
