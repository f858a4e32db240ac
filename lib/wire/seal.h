/* The seals in a message, and the entry that each of them covers. */
#ifndef QL_WIRE_SEAL_H
#define QL_WIRE_SEAL_H

#include "format/entry.h"
#include "wire/line.h"

#define QL_ELEMENT_PREFIX "quicklog@"
#define QL_SEALS_MAX 4
/* Of a seal's text, with its terminator. */
#define QL_SEAL_SIZE (52 + QL_HOST_MAX)

typedef struct {
    guint64 label; /* the first bytes of the chain's id, as they lie in memory */
    guint32 position, fraction;
    bool has_tag;
    uint8_t tag[QL_TAG_SIZE];
    QlSpan by; /* may be empty */
} QlSeal;

typedef struct {
    QlSpan element; /* the id of ours, or empty */
    guint count;
    QlSeal seals[QL_SEALS_MAX]; /* the first sender's comes first */
    guint items[QL_SEALS_MAX];  /* where each is in the data */
    bool is_unsealed;           /* the sender says that it could not seal */
} QlSeals;

extern const char *const ql_seal_names[QL_SEALS_MAX];

static inline guint64 ql_seal_label(const QlId *chain)
{
    guint64 label;
    memcpy(&label, chain, sizeof label);
    return label;
}

void ql_seal_write(const QlSeal *seal, char out[static QL_SEAL_SIZE]);
/* Fails if our element is there twice or has no number, or a seal is malformed or out of turn. */
bool ql_seals_find(const QlData *data, QlSeals *seals);

/* Guesses the label of a line's first seal, without reading the rest of it. */
bool ql_seal_guess_label(QlSpan line, guint64 *label);

/* Whether a time that a daemon has passed on is the sealed one, with perhaps fewer digits. */
bool ql_seal_fits_time(const QlSeal *seal, gint64 time);
/* Replaces `out` with the entry for the seal of that index, which need not be there yet. */
QlSpan ql_seal_entry(const QlMessage *message, const QlData *data, const QlSeals *seals,
                     guint index, guint32 fraction, GString *out);

/* Whether a HOSTNAME is that host's. */
static inline bool ql_host_is(QlText name, const char *host, size_t length)
{
    return name.length == length && (memcmp(name.bytes, host, length) == 0 ||
                                     g_ascii_strncasecmp(name.bytes, host, length) == 0);
}

#endif
