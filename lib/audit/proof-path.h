/* The fewest lines of a series that lead from its opening to the keys of chosen ones. */
#ifndef QL_AUDIT_PROOF_PATH_H
#define QL_AUDIT_PROOF_PATH_H

#include "format/statement.h"

typedef struct QlProofPath QlProofPath;

/* The opening announces that many keys. */
QlProofPath *ql_proof_path_new(QlSignature signature, guint opens);
void ql_proof_path_free(QlProofPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlProofPath, ql_proof_path_free)

/* Takes in the series' authentic statements, in order. */
void ql_proof_path_add(QlProofPath *path, const QlStatement *statement);
/* Chooses a line, and what `rest` holds to follow it. Fails if the line was not added. */
bool ql_proof_path_choose(QlProofPath *path, guint64 serial, const GString *rest);
/* Appends the chosen lines and those that they need. */
void ql_proof_path_write(const QlProofPath *path, GString *out);

#endif
