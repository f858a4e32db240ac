/* The private side of a series. Follow these calls with ql_secret_scrub(). */
#ifndef QL_FORMAT_SIGNER_H
#define QL_FORMAT_SIGNER_H

#include "format/statement.h"

/* The keys of a Galindo-Garcia generation after its first, each masked by its own serial's state.
 */
typedef struct {
    QlPublicKey master;
    QlIbsKey keys[QL_IBS_SPAN - 1];
} QlStock;

/* Where a series stands. Serial 0 is its opening, which only announces. */
typedef struct {
    QlSignature signature;
    guint64 serial;
    const QlBlock *state;
    const QlStock *stock; /* for Galindo-Garcia alone */
} QlSigner;

void ql_signer_salt(const QlBlock *state, QlBlock *salt);
/* Of the generation whose first serial has this state. */
void ql_signer_public(QlSignature signature, const QlBlock *state, QlPublicKey *out);
void ql_signer_announce(QlSigner signer, QlKeyList *list);
void ql_signer_sign(QlSigner signer, const QlStatement *statement, QlSig *sig);
/* Must precede the erasure of each serial's state. */
void ql_signer_restock(QlSigner signer, QlStock *stock);

/* Replaces `line` with the mark and its proof, with no LF. */
void ql_signer_seal_mark(QlSigner signer, const QlMark *mark, const QlBlock *commit, GString *line);

#endif
