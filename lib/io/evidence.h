/* Evidence, read alike from an export and from a state directory with a snapshot of it. */
#ifndef QL_IO_EVIDENCE_H
#define QL_IO_EVIDENCE_H

#include "format/record.h"
#include "io/listing.h"
#include "io/reader.h"

#define QL_DIR_LEDGER "ledger"
#define QL_DIR_CHAINS "chains"
#define QL_DIR_PENDING "pending"
#define QL_DIR_LOGS "logs"
#define QL_DIR_FOUND "found"
#define QL_FILE_SNAPSHOT "snapshot"
#define QL_FILE_NARROWED "narrowed"

/* What a snapshot keeps in memory of an open chain. */
typedef struct {
    QlId chain;
    GBytes *pending;
    GBytes *tags; /* the end of its tag file */
    guint64 tags_offset;
} QlUnwritten;

typedef struct {
    char *path;
    QlFd dir;

    /* The rest is set by a snapshot, and `heads` is NULL without one. */
    GBytes *heads;
    guint64 last_volume, last_length; /* QL_UNLIMITED if not known */
    GHashTable *unwritten;            /* QlId to QlUnwritten */
    QlCatalog *catalog;
    GPtrArray *files; /* of QlListed, as they were before the heads */
} QlEvidence;

QlEvidence *ql_evidence_open(const char *path, GError **error);
void ql_evidence_free(QlEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlEvidence, ql_evidence_free)

/* Whether it says so. Takes NULL. */
static inline bool ql_evidence_is_narrowed(const QlEvidence *evidence)
{
    return evidence && faccessat(evidence->dir, QL_FILE_NARROWED, F_OK, AT_EACCESS) == 0;
}

typedef struct {
    char text[24];
} QlVolumeName;
QlVolumeName ql_volume_name(guint64 volume);

/* The numbers of the volumes that are there, rising. */
GArray *ql_evidence_volumes(const QlEvidence *evidence, GError **error);

/* What is missing reads as empty. These fail only on what exists and cannot be read. */
QlReader *ql_evidence_volume(const QlEvidence *evidence, guint64 volume, GError **error);
QlReader *ql_evidence_heads(const QlEvidence *evidence, GError **error);
QlReader *ql_evidence_tags(const QlEvidence *evidence, const QlId *chain, GError **error);
QlReader *ql_evidence_pending(const QlEvidence *evidence, const QlId *chain, GError **error);

/* Gives `func` each well-formed record from a volume on, with no check of its proof. */
typedef void (*QlRecordFunc)(const QlRecord *record, gpointer data);
bool ql_evidence_read_records(const QlEvidence *evidence, guint64 first_volume, QlRecordFunc func,
                              gpointer data, GError **error);
/* The same for the `open` records alone, which spares parsing a ledger's many beats. */
bool ql_evidence_read_opens(const QlEvidence *evidence, QlRecordFunc func, gpointer data,
                            GError **error);

#endif
