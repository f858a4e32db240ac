/* The senders that messages have shown, and how far each has come. An audit of files and a
 * collector both judge messages with it. */
#ifndef QL_VERIFY_STREAM_CENSUS_H
#define QL_VERIFY_STREAM_CENSUS_H

#include "explain/findings.h"
#include "verify/stream/quick.h"
#include "verify/stream/track.h"
#include "wire/seal.h"

typedef struct QlCensus QlCensus;
typedef struct QlSender QlSender;
typedef struct QlFlow QlFlow;
typedef struct QlArriving QlArriving;
typedef struct QlJudgement QlJudgement;

typedef struct {
    char *name;
    size_t length, short_length; /* of all of it, and of its first label */
    GPtrArray *senders;
    QlWhere first_proven;
} QlHost;

typedef struct {
    QlTrack track;
    struct QlVolumeFacts {
        guint64 number;
        guint64 next, end; /* from its last record, or 0 */
    } facts;
    gint64 superseded; /* on the tracking's clock, or 0 */
} QlVolume;

/* Always in secret memory. */
typedef struct {
    QlHash outer;
    guint64 volume; /* whose outer key it is, or 0 for the stream key */
} QlOuter;

struct QlSender {
    QlCensus *census;
    QlHost *host;
    QlId installation;
    guint64 epoch;
    QlOuter *outer;             /* after the highest volume so far */
    GPtrArray *volumes, *flows; /* by number; in no order */
    guint64 first_original;     /* the lowest ql_record_rank() that did not come as a copy */
    guint64 last_sent;          /* the highest that a checkpoint says was sent */
    gint64 earliest;            /* the first time that its messages reach back to */
    bool is_marked;             /* as one of its records was, on arriving */
    /* For a collector. */
    gint64 known_since; /* on the tracking's clock */
    bool is_changed, is_silent;
};

/* A stream, as it arrives. */
struct QlFlow {
    QlSender *sender;
    char name[QL_STREAM_NAME_MAX + 1];
    GPtrArray *chains; /* in the ledger's order */
    bool is_present;   /* anything but its records came */
    /* For a collector. */
    gint64 heard;    /* on the tracking's clock */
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

struct QlFlowChain {
    guint64 label;
    QlFlowChain *twin; /* another with that label */
    QlHost *host;
    QlFlow *flow;
    bool is_in_window; /* for an audit: a line that names it is */
    QlTrack track;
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
    gint64 superseded; /* on the tracking's clock, or 0 */
};

static inline guint64 ql_record_rank(guint64 volume, guint64 record)
{
    return volume << 32 | record;
}

/* The rank of the last record that has come. */
static inline guint64 ql_sender_last_record(const QlSender *sender)
{
    const QlVolume *last = sender->volumes->pdata[sender->volumes->len - 1];
    return ql_record_rank(last->facts.number, last->track.top->last);
}

/* What no one line's outcome says. */
typedef struct {
    QlKind kind;
    QlSender *sender;
    QlFlow *flow; /* may be NULL */
    QlWhere from, to;
    guint64 entries;
    gint64 after, before;
    const char *message;
} QlFault;

/* All but `fault` may be NULL. */
typedef struct {
    void (*fault)(gpointer data, const QlFault *fault);
    /* A chain is opened, or a host is first heard of. */
    void (*met)(gpointer data, const QlHost *host, const QlFlowChain *chain);
    /* A close or a `lost` names a chain that is not known. */
    void (*ended_unknown)(gpointer data, guint64 label);
    /* Hears of each message under an aggregate. Returns false for a copy that differs from the
     * first. */
    bool (*compare)(gpointer data, const QlFlowChain *chain, guint32 position, const QlBlock *tag,
                    bool is_copy);
    /* Hears of each authentic record. Returns false if another has had its position. */
    bool (*is_only_record)(gpointer data, const QlVolume *volume, guint32 position,
                           const QlHash *mac);
    /* Hears of each interval that is right. */
    void (*proven)(gpointer data, const QlFlowChain *chain, const QlSettled *settled);
    /* Hears of each message whose seals could be read. */
    void (*judged)(gpointer data, const QlArriving *arriving, const QlJudgement *judgement);
} QlCensusCalls;

struct QlCensus {
    const QlKey *key; /* NULL for a collector, which knows only the senders that it is given */
    const QlCensusCalls *calls;
    gpointer data;
    QlTracking tracking;
    GHashTable *hosts;  /* by name */
    GHashTable *labels; /* by their first label, hosts whose names have more */
    GHashTable *chains; /* a set, by the label that each starts with */
    QlQuick *quick;     /* most of those */
    GString *entry;
    guint64 right_records, wrong_records;
};

/* census.c */

QlCensus *ql_census_new(const QlKey *key, const QlCensusCalls *calls, gpointer data);
void ql_census_free(QlCensus *census);
/* Forgets what has arrived, but not the keys that it brought. Not for a collector. */
void ql_census_rewind(QlCensus *census);
/* By its name, or else by its name's first label if `may_be_short`. */
QlHost *ql_census_find_host(const QlCensus *census, QlText name, bool may_be_short);
bool ql_host_answers_to(const QlHost *host, QlText name);
/* Whether there may be a key for that host. */
bool ql_census_covers(const QlCensus *census, QlText host);
/* The chain with that label: that host's, if there is a choice. */
QlFlowChain *ql_census_find_chain(const QlCensus *census, guint64 label, QlText host);

QlSender *ql_sender_new(QlCensus *census, const char *host, const QlId *installation,
                        const QlOuter *outer);
/* Removes it, and its keys. Its host stays. */
void ql_sender_remove(QlSender *sender);
QlVolume *ql_sender_add_volume(QlSender *sender, guint64 number, const QlBlock *seed);
QlFlow *ql_sender_flow(QlSender *sender, const char *name);
QlFlowChain *ql_flow_add_chain(QlFlow *flow, const struct QlOpening *opening, const QlBlock *seed);

static inline QlFlowChain *ql_flow_chain(const QlFlow *flow, guint index)
{
    return flow->chains->pdata[index];
}

static inline QlFlowChain *ql_flow_last_chain(const QlFlow *flow)
{
    return ql_flow_chain(flow, flow->chains->len - 1);
}

/* How long a stream may prove nothing: three beats and a little. */
static inline gint64 ql_flow_patience(const QlFlow *flow)
{
    return 3 * (gint64)ql_flow_last_chain(flow)->opening.metronome + 5;
}

#endif
