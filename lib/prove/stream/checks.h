/* A message that arrives, and what its seals turn out to be. */
#ifndef QL_PROVE_STREAM_CHECKS_H
#define QL_PROVE_STREAM_CHECKS_H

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
    QlSeen reason; /* if it is wrong */
    QlText name;   /* of the host that it claims, if its chain is unknown */
} QlSealCheck;

typedef struct {
    const QlMessage *message;
    const QlData *data;
    QlWhere where;
    bool is_marked; /* passed on to the part that it joins, or to a record's sender */
} QlArriving;

typedef struct {
    bool is_control;
    QlSeals seals;
    guint count;
    QlSealCheck checks[1 + QL_SEALS_MAX]; /* the first sender's comes first */
    const QlSealCheck *source;            /* the first that takes a position, or NULL */
    const QlSealCheck *flaw;              /* the worst of those that come after all such, or NULL */
} QlMessageCheck;

#endif
