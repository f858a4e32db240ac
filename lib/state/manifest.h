/* What goes into an export. No key is used: the auditor's own rules are applied to the ledger as it
 * stands, and whatever is in doubt stays in. */
#ifndef QL_STATE_MANIFEST_H
#define QL_STATE_MANIFEST_H

#include "io/evidence.h"
#include "state/export.h"

typedef struct {
    guint64 logs;
    GArray *chains;    /* of QlId: those whose tags and pending bytes go in */
    GHashTable *files; /* a set of QlListed */
} QlManifest;

QlManifest *ql_manifest_new(const QlExport *request, const QlEvidence *evidence, GError **error);
void ql_manifest_free(QlManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlManifest, ql_manifest_free)

#endif
