/* Judges one message. */
#ifndef QL_VERIFY_STREAM_JUDGE_H
#define QL_VERIFY_STREAM_JUDGE_H

#include "verify/stream/census.h"

/* Of one seal, or of a control entry. Those up to QL_SIGN_ERASED take, or have taken, a position.
 */
typedef enum {
    QL_SIGN_RIGHT,
    QL_SIGN_PENDING, /* under an aggregate */
    QL_SIGN_ERASED,
    QL_SIGN_WRONG,
    QL_SIGN_UNKNOWN,   /* its chain is */
    QL_SIGN_UNCOVERED, /* there is no key for its host */
    QL_SIGN_UNTRIED,   /* too costly, or from a later release */
    QL_SIGN_NONE,
} QlSign;

typedef struct {
    QlSign sign;
    QlHost *host;       /* or NULL */
    QlFlowChain *chain; /* or NULL */
    guint64 label;
    guint32 position;
    const char *reason; /* if it is wrong */
    QlText name;        /* of the host that it claims, if its chain is unknown */
} QlCheck;

struct QlArriving {
    const QlMessage *message;
    const QlData *data;
    QlWhere where;
    bool is_marked; /* passed on to the part that it joins, or to a record's sender */
};

struct QlJudgement {
    bool is_control;
    QlSeals seals;
    guint count;
    QlCheck checks[1 + QL_SEALS_MAX]; /* the first sender's comes first */
    const QlCheck *source;            /* the first that takes a position, or NULL */
    const QlCheck *flaw;              /* the worst of those that come after all such, or NULL */
};

void ql_judge(QlCensus *census, const QlArriving *arriving, QlJudgement *judgement);
/* The host other than its source that a message names, or NULL. */
QlHost *ql_judge_impersonated(const QlCensus *census, const QlCheck *source, QlText name);

/* For the parts of this. */

void ql_judge_settled(gpointer owner, const QlSettled *settled);
/* Notes that a position has come. */
void ql_judge_count(QlFlowChain *chain, guint32 position, bool is_authentic);
/* controls.c */
QlCheck ql_judge_control(QlCensus *census, const QlArriving *arriving);
/* ledger.c: authenticates a record and takes its position. Unless it fails, gives its sender and
 * volume, and the state before it. */
QlSign ql_judge_record(QlCensus *census, const QlControl *record, QlWhere where, QlSender **sender,
                       QlVolume **volume, QlBlock *before);

#endif
