/* What goes into an export. No key is used: the auditor's own rules are applied to the ledger as it
 * stands, and whatever is in doubt stays in. */
#ifndef QL_STATE_MANIFEST_H
#define QL_STATE_MANIFEST_H

#include "format/mark.h"
#include "io/evidence.h"
#include "state/export.h"

typedef struct {
    QlId id;
    QlLayout layout;
    QlScheme scheme;
    guint64 offset;
    QlStamp opened, ended;
    bool is_ended, has_end; /* in the ledger; and `end` is its close or head */
    QlMark end;
} QlManifestChain;

typedef struct {
    char *name;
    GPtrArray *chains; /* of QlManifestChain, oldest first */
    GPtrArray *files;  /* of QlListed: those that may be its own */
} QlManifestLog;

typedef struct {
    guint64 logs;
    GArray *chains;    /* of QlId: those whose tags and pending bytes go in */
    GHashTable *files; /* a set of QlListed */
} QlManifest;

/* manifest.c */

QlManifest *ql_manifest_new(const QlExport *request, const QlEvidence *evidence, GError **error);
void ql_manifest_free(QlManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlManifest, ql_manifest_free)

/* chain-starts.c */

/* Drops the log's files that hold none of its chains from `first` on. Drops nothing, and returns
 * false, unless each of these chains is found in exactly one file. */
bool ql_chain_starts_narrow(const QlEvidence *evidence, QlManifestLog *log, guint first);

#endif
