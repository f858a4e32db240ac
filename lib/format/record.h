/* The ledger's records, and its head. */
#ifndef QL_FORMAT_RECORD_H
#define QL_FORMAT_RECORD_H

#include "format/proof.h"
#include "format/scheme.h"

/* Stands first in a snapshot whose ledger has no head. */
#define QL_DAMAGED_HEAD QL_CONTROL_PREFIX "damaged"
#define QL_CHALLENGE_SIZE 1024
#define QL_WORD_SIZE 64

typedef enum {
    QL_RECORD_VOLUME,
    QL_RECORD_BEAT,
    QL_RECORD_OPEN,
    QL_RECORD_CLOSE,
    QL_RECORD_LOST,
    QL_RECORD_DROP,
    QL_RECORD_ADOPT,
    QL_RECORD_END,
    QL_RECORD_HEAD,
    QL_RECORD_UNKNOWN,
} QlRecordKind;

/* The values of an `open` record that its statement repeats, known or not. */
typedef struct {
    char layout[QL_WORD_SIZE], cipher[QL_WORD_SIZE], proof[QL_WORD_SIZE];
} QlChainWords;

/* docs/spec/format.md gives the meaning of each field, and the kinds that have it. */
typedef struct {
    unsigned kind;
    guint64 volume, record;
    gint64 time;

    QlId installation, chain, prev, nonce;
    guint64 metronome, offset, count;
    guint64 adopts, number, length;
    guint32 first;
    bool recovery, doubt, daemon;
    QlHash adopted; /* also the `digest` of an `adopt` record */
    QlMode mode;
    QlLayout layout;
    QlScheme scheme;
    QlSpan enclosed;

    /* Set by parsing. */
    bool extended; /* it has a kind, a value or a field from a later release */
    QlSpan text;
    QlProof proof;
    QlKeyList opens;    /* if it is signed, and opens a series */
    QlChainWords words; /* which writing sets too */

    char host[QL_HOST_MAX + 1];
    char challenge[QL_CHALLENGE_SIZE];
    char log[QL_PATH_SIZE];
} QlRecord;

/* Replaces `text` with the record's, with no proof. */
void ql_record_write(QlRecord *record, GString *text);
/* Checks the form alone. The record then points into `line`. */
bool ql_record_parse(QlSpan line, QlRecord *record);
/* `state` is the volume's, before the record's position. */
bool ql_record_is_authentic(const QlRecord *record, const QlBlock *state);

/* Appends `opens`, if it has that, and the proof of a signed record. */
void ql_record_write_signature(const QlRecord *record, GString *text);

static inline bool ql_record_opens_series(const QlRecord *record)
{
    return record->kind == QL_RECORD_VOLUME || record->kind == QL_RECORD_OPEN;
}

/* In a signed ledger. A volume's first record belongs to the series of the volumes. */
static inline guint64 ql_record_serial(const QlRecord *record)
{
    return record->kind == QL_RECORD_VOLUME ? record->volume : record->record - 1;
}

/* The chain's own first entry, LF included, from the text of its `open` record. A signed chain
 * gives no seed. */
GString *ql_record_open_entry(QlSpan text, const QlBlock *chain_seed);

#endif
