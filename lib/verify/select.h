/* Which logs the PATHs select, and where their files are to be sought. */
#ifndef QL_VERIFY_SELECT_H
#define QL_VERIFY_SELECT_H

#include "verify/model.h"

typedef struct {
    QlListed *listed;
    QlAuditedLog *log;
} QlGiven;

typedef struct {
    QlCase *audit_case;
    char *export;      /* its canonical path, or NULL for live state */
    GHashTable *homes; /* QlAuditedLog to the directory that stands for its own */
    GPtrArray *search; /* further directories */
    GArray *given;     /* of QlGiven */
} QlSelection;

/* The directories that a snapshot should list for these PATHs. */
GStrv ql_selection_dirs(const QlAudit *audit);

QlSelection *ql_selection_new(QlCase *audit_case, GError **error);
void ql_selection_free(QlSelection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSelection, ql_selection_free)

/* gather.c: gives each selected log its files. */
bool ql_selection_gather(const QlSelection *selection, GError **error);

#endif
