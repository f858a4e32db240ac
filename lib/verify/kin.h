/* Recognises a file whose first sealed line is not where it should be. */
#ifndef QL_VERIFY_KIN_H
#define QL_VERIFY_KIN_H

#include "verify/model.h"

typedef struct QlKin QlKin;

/* Of QlRun. */
QlKin *ql_kin_new(QlCase *audit_case, const GPtrArray *runs);
void ql_kin_free(QlKin *kin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlKin, ql_kin_free)

/* The run of which the file holds some text, or NULL. */
QlRun *ql_kin_find(QlKin *kin, const QlFile *file);
/* A run with no file that this one is about the size of, and new enough for. Or NULL. */
QlRun *ql_kin_guess(QlKin *kin, const QlFile *file);

/* Whether the file starts with that run's first line, at its offset. */
bool ql_file_has_anchor(QlCase *audit_case, QlFile *file, const QlRun *run);
/* Whether it was last changed before the chain opened. Anyone can set that time, so this may excuse
 * only what proves nothing either way. */
bool ql_file_predates(const QlFile *file, const QlListedChain *chain);
/* The run of another log that the file holds, or NULL. */
const QlRun *ql_file_foreign_run(QlCase *audit_case, QlFile *file, const QlAuditedLog *log);

#endif
