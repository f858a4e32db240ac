/* The control entries of streams: their ledger's records, and their chains' own. */
#ifndef QL_WIRE_CONTROL_H
#define QL_WIRE_CONTROL_H

#include "format/keytree.h"
#include "format/proof.h"
#include "wire/line.h"

#define QL_STREAM_NAME_MAX 64
#define QL_STREAM_MAX_VOLUME ((guint64)1 << 16)
#define QL_STREAM_MAX_RECORDS ((guint64)1 << 16)

typedef enum {
    QL_CONTROL_OPEN,
    QL_CONTROL_CLOSE,
    QL_CONTROL_LOST,
    QL_CONTROL_END,
    QL_CONTROL_CHECKPOINT,
    QL_CONTROL_LAST,
    QL_CONTROL_UNKNOWN, /* taken for a record */
} QlControlKind;

/* docs/spec/format-streams.md gives the meaning of each field, and the kinds that have it. */
typedef struct {
    unsigned kind;
    QlId installation, chain, prev;
    guint64 epoch, volume;
    guint64 position; /* `record` or `pos` */
    guint64 record;   /* with `volume`, the last that a checkpoint's stream had sent */
    guint64 since, next, metronome, unsealed;
    gint64 time, before;
    QlMode mode;
    QlSpan enclosed;

    /* Set by parsing. */
    bool extended; /* it has a kind, a value or a field from a later release */
    QlSpan text;
    QlProof proof;

    char why[16];
    char name[QL_STREAM_NAME_MAX + 1];
    char host[QL_HOST_MAX + 1];
} QlControl;

static inline bool ql_control_is_record(const QlControl *control)
{
    return control->kind != QL_CONTROL_CHECKPOINT && control->kind != QL_CONTROL_LAST;
}

/* Replaces `text` with the entry's, with no proof. */
void ql_control_write(QlControl *control, GString *text);
/* Checks the form alone. The entry then points into `line`. */
bool ql_control_parse(QlSpan line, QlControl *control);
/* `state` is the one before the entry's position. */
bool ql_control_is_authentic(const QlControl *control, const QlBlock *state);

bool ql_stream_name_is_valid(const char *name);

/* The message that carries an entry. It points into `line` and `host`. */
QlMessage ql_control_message(QlSpan line, const char *host, gint64 time, bool is_again);
/* Whether a message presents itself as one of these. */
bool ql_control_is_claimed(const QlMessage *message);
/* Whether the rest of its header is the one that the entry is sent with. */
bool ql_control_fits_header(const QlControl *control, const QlMessage *message, bool *is_again);

/* The lowest volume that may be used at that time. */
static inline guint64 ql_stream_volume_at(guint64 epoch, gint64 time)
{
    return (guint64)CLAMP(time / QL_DAY_SECONDS - (gint64)epoch + 1, 1,
                          (gint64)QL_STREAM_MAX_VOLUME);
}

#endif
