/* What ends every control entry and head: a commitment, and an HMAC or a signature. */
#ifndef QL_FORMAT_PROOF_H
#define QL_FORMAT_PROOF_H

#include "format/series.h"

typedef struct {
    QlBlock commit;
    QlHash mac;
    /* A signed line has these in place of `mac`. What a line does not have is zero. */
    QlBlock salt;
    QlKeyList keys;
    QlSig sig;
} QlProof;

static inline bool ql_proof_is_signed(const QlProof *proof)
{
    return proof->sig.size > 0;
}

/* Where a control entry stands: its position, and the chain's state before that position. */
typedef struct {
    const QlBlock *state;
    guint64 position;
    QlUse use; /* QL_USE_CONTROL or QL_USE_HEAD */
} QlPlace;

/* Appends the proof of the text in `line`, but no LF. A NULL aggregate is zero. Leaves no key
 * behind. */
void ql_proof_append(GString *line, QlPlace place, const QlBlock *aggregate);
/* Appends a proof that is already made. */
void ql_proof_write(const QlProof *proof, GString *line);
/* Splits a line, with or without its LF, into text and proof. */
bool ql_proof_split(QlSpan line, QlSpan *text, QlProof *proof);
/* These two are for an HMAC. A ring checks a signature. */
bool ql_proof_is_authentic(const QlProof *proof, QlSpan text, QlPlace place);
bool ql_proof_commits_to(const QlProof *proof, const QlBlock *aggregate, QlPlace place);

#endif
