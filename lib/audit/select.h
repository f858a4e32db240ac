/* Which logs the PATHs select, and where their files are to be sought. */
#ifndef QL_AUDIT_SELECT_H
#define QL_AUDIT_SELECT_H

#include "audit/options.h"
#include "locate/locator.h"
#include "prove/files.h"

typedef struct {
    QlSelection selection;
    GPtrArray *files;        /* of QlListed: the PATHs that are files */
    const char *absent_path; /* a PATH that fits a log but does not exist */
    const char *unmatched_glob;
} QlChoice;

/* The directories that a snapshot should list for these PATHs. */
GStrv ql_choice_dirs(const QlAudit *options);

QlChoice *ql_choice_new(const QlAudit *options, const QlCheckedLedger *ledger, QlLocator *locator,
                        GError **error);
void ql_choice_free(QlChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlChoice, ql_choice_free)

#endif
