/* Judges one message. */
#ifndef QL_PROVE_STREAM_MESSAGES_H
#define QL_PROVE_STREAM_MESSAGES_H

#include "prove/stream/senders.h"

/* Of one seal, or of a control entry. Those up to QL_SEAL_ERASED take, or have taken, a position.
 */
typedef enum {
    QL_SEAL_RIGHT,
    QL_SEAL_PENDING, /* under an aggregate */
    QL_SEAL_ERASED,
    QL_SEAL_WRONG,
    QL_SEAL_UNKNOWN,   /* its chain is */
    QL_SEAL_UNCOVERED, /* there is no key for its host */
    QL_SEAL_UNTRIED,   /* too costly, or from a later release */
    QL_SEAL_NONE,
} QlSealStatus;

typedef struct {
    QlSealStatus status;
    QlHost *host;           /* or NULL */
    QlReceivedChain *chain; /* or NULL */
    guint64 label;
    guint32 position;
    const char *reason; /* if it is wrong */
    QlText name;        /* of the host that it claims, if its chain is unknown */
} QlSealCheck;

struct QlArriving {
    const QlMessage *message;
    const QlData *data;
    QlWhere where;
    bool is_marked; /* passed on to the part that it joins, or to a record's sender */
};

struct QlMessageCheck {
    bool is_control;
    QlSeals seals;
    guint count;
    QlSealCheck checks[1 + QL_SEALS_MAX]; /* the first sender's comes first */
    const QlSealCheck *source;            /* the first that takes a position, or NULL */
    const QlSealCheck *flaw;              /* the worst of those that come after all such, or NULL */
};

void ql_message_check(QlSenders *senders, const QlArriving *arriving, QlMessageCheck *checked);
/* The host other than its source that a message names, or NULL. */
QlHost *ql_message_impersonated(const QlSenders *senders, const QlSealCheck *source, QlText name);

/* For the parts of this. */

void ql_judge_settled(gpointer owner, const QlSettled *settled);
/* Notes that a position has come. */
void ql_received_count(QlReceivedChain *chain, guint32 position, bool is_authentic);
/* controls.c */
QlSealCheck ql_control_check(QlSenders *senders, const QlArriving *arriving);
/* ledger.c: authenticates a record and takes its position. Unless it fails, gives its sender and
 * volume, and the state before it. */
QlSealStatus ql_record_take(QlSenders *senders, const QlControl *record, QlWhere where,
                            QlSender **sender, QlReceivedVolume **volume, QlBlock *before);

#endif
