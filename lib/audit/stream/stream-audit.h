/* An audit of a collector's files. It reads them again when a line turns out to need what came
 * after it. */
#ifndef QL_AUDIT_STREAM_STREAM_AUDIT_H
#define QL_AUDIT_STREAM_STREAM_AUDIT_H

#include "prove/stream/copies.h"
#include "prove/stream/messages.h"
#include "verify/model.h"

/* Time for a daemon to start again, and for two clocks to differ. */
#define QL_GRACE_SECONDS 300

typedef struct QlStreamDetail QlStreamDetail;

/* What is said of one stream, or of one host. */
typedef struct {
    char *name;
    QlFindings *findings;
    guint64 pauses, relayed;
    gint64 pause_from, pause_to; /* the longest */
    gint64 proven;
} QlSheet;

typedef struct {
    const QlAudit *audit;
    GPtrArray *files; /* of QlListed, in the order of reading */
    gint64 since, until;
    QlSenders *senders;
    QlCopies *copies;
    QlStreamDetail *detail; /* NULL unless the audit asks for it */

    /* Of this reading. */
    QlCase *audit_case;
    GHashTable *sheets; /* by QlReceivedStream or QlHost */
    GHashTable *strays; /* see strays.c */
    GHashTable *asked;  /* chains and hosts that were not known when a line named them */
    QlWhere last_heard; /* the rest of a very long line comes at the same place */
    bool needs_again;
} QlHearing;

/* hearing.c */

/* Returns NULL with an error. */
QlReport *ql_hearing_run(const QlAudit *audit, GError **error);
/* A stream's sheet, or with no stream a host's. Made if there is none. */
QlSheet *ql_hearing_sheet(QlHearing *hearing, const QlHost *host, const QlReceivedStream *stream);
/* Adds the draft's log, file and lines. With no sheet, it is about no one host. */
void ql_hearing_report(QlHearing *hearing, QlSheet *sheet, QlWhere from, QlWhere to,
                       QlDraftFinding draft, const char *format, ...) G_GNUC_PRINTF(6, 7);
/* A time in which a stream proved nothing, which may be too long. */
void ql_hearing_pause(QlHearing *hearing, const QlReceivedStream *stream, gint64 from, gint64 to);

/* The first volume of the window. */
static inline guint64 ql_hearing_first_volume(const QlHearing *hearing, const QlSender *sender)
{
    return hearing->since == QL_NO_TIME ? 1 : ql_stream_volume_at(sender->epoch, hearing->since);
}

static inline bool ql_hearing_is_expired(const QlHearing *hearing, const QlReceivedChain *chain)
{
    return chain->opening.rank <
           ql_record_rank(ql_hearing_first_volume(hearing, chain->stream->sender), 0);
}

/* mistakes.c: before the files are read, and once there is a report. */

bool ql_hearing_check_before(const QlHearing *hearing, GError **error);
bool ql_hearing_check_after(const QlHearing *hearing, const QlReport *report, GError **error);

/* inputs.c */

/* Each is cut at the end of a line that was there when it was listed. */
GPtrArray *ql_inputs_list(const GPtrArray *paths, GError **error);
/* Whether a file has gone or shrunk, or was missed, so that a later listing is the better one. */
bool ql_inputs_have_moved(const GPtrArray *files, const GPtrArray *later);
QlReader *ql_input_open(const QlListed *file, GError **error);

/* lines.c */

extern const QlSendersCalls ql_hearing_calls;
/* No sealed message ends so, since a sender escapes a CR. The line has no LF. */
static inline bool ql_line_has_cr(QlSpan text)
{
    return text.length > 0 && text.data[text.length - 1] == '\r';
}

/* The line has no LF. */
void ql_hear_line(QlHearing *hearing, QlSpan text, QlWhere where);
/* Whether the ledger ends a chain with that label, though it was never opened here. */
bool ql_hearing_knows_end(const QlHearing *hearing, guint64 label);

/* Whether lines that could not be checked claim to be that host's from before the window. */
bool ql_hearing_has_early(const QlHearing *hearing, const QlHost *host);

/* strays.c: lines that are reported together. */

typedef enum {
    QL_STRAY_UNSEALED,
    QL_STRAY_UNKNOWN,
    QL_STRAY_IMPERSONATED,
    QL_STRAY_CONVERTED,
    QL_STRAY_EXPIRED,
    QL_STRAY_NOT_COVERED,
} QlStrayKind;

typedef struct {
    QlStrayKind kind;
    guint64 label;        /* of the chain that is unknown */
    QlText name;          /* of its host */
    const QlHost *source; /* that impersonates, or whose lines were converted */
    const QlHost *victim;
} QlStray;

GHashTable *ql_strays_new(void);
void ql_strays_add(QlHearing *hearing, QlStray stray, QlSpan line, QlWhere where);
void ql_strays_report(QlHearing *hearing);

/* sweep.c and gaps.c: what is missing, once all has been read. */

/* What a sender lacks from before the files start. */
typedef struct {
    bool is_lacking;
    guint64 positions;
    QlId checksum;
} QlFront;

/* Returns whether one of its streams is live. */
bool ql_sweep_sender(QlHearing *hearing, QlSender *sender);
/* `is_at_front` says whether the files may start within this chain, and then within the next.
 * Returns the time up to which the chain is proven. */
gint64 ql_sweep_chain(QlHearing *hearing, const QlReceivedChain *chain, bool *is_at_front,
                      QlFront *front);
/* A checksum of where the chain ends. It does not depend on what precedes the last right interval,
 * which may expire. */
QlId ql_sweep_end(const QlReceivedChain *chain, gint64 proven);

/* silence.c */

/* How long a stream may have proven nothing at the audit's end. */
gint64 ql_silence_patience(const QlHearing *hearing, const QlReceivedStream *stream);
bool ql_silence_is_recent(const QlHearing *hearing, const QlReceivedStream *stream, gint64 proven);
/* Recent, and not in the future. */
bool ql_silence_is_live(const QlHearing *hearing, const QlReceivedStream *stream, gint64 proven);
/* `is_live` is of the stream's sender. */
void ql_silence_judge(QlHearing *hearing, const QlReceivedStream *stream, QlSheet *sheet,
                      bool is_live);

/* roll.c */

/* Sweeps every host, holds them against those expected, and fills the report. */
void ql_roll_call(QlHearing *hearing);

#endif
