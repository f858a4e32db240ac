/* The ledger's state before any record, in one of the two trees. */
#ifndef QL_VERIFY_SEEKER_H
#define QL_VERIFY_SEEKER_H

#include "format/keytree.h"
#include "format/record.h"
#include "prove/keys.h"

typedef struct QlSeeker QlSeeker;

/* The key must reach that tree. With a NULL credit, the records must be known to be authentic. */
QlSeeker *ql_seeker_new(const QlKey *key, QlTree tree, QlCredit *credit);
void ql_seeker_free(QlSeeker *seeker);
/* Fails when the credit has run out, or the volume's number is absurd. */
bool ql_seeker_find(QlSeeker *seeker, const QlRecord *record, QlBlock *state);

#endif
