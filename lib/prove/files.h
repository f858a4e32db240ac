/* Every file that stands under a log's names. One that is left off this list would go unproven. */
#ifndef QL_PROVE_FILES_H
#define QL_PROVE_FILES_H

#include "prove/ledger.h"
#include "prove/source.h"

typedef struct {
    const QlListed *listed;
    const QlListedLog *log; /* NULL if it fits none, and its file then has no owner */
} QlGiven;

/* Which logs the auditor asks about, and where their files are. */
typedef struct {
    GHashTable *logs;  /* a set of QlListedLog */
    char *export;      /* its canonical path, or NULL for live state */
    GHashTable *homes; /* QlListedLog to the directory that stands for its own */
    GPtrArray *search; /* further directories */
    GArray *given;     /* of QlGiven */
} QlSelection;

typedef struct {
    bool is_selected;
    /* It has nothing in the window, and its file is gone or as long as its last chain left it. Of
     * its files, only that one is listed. */
    bool is_idle;
    GPtrArray *files; /* of QlLogFile; NULL unless it is selected */
    GHashTable *by_inode;
    const QlLogFile *own; /* the one with its name, or NULL */
    /* An older log, as a rotation of which this one or one of its files is named; or NULL. */
    const QlListedLog *older;
} QlFilesOfLog;

typedef struct {
    QlFilesOfLog *logs; /* by index */
    guint log_count;
    GPtrArray *all;    /* of QlLogFile, by index */
    GPtrArray *listed; /* of QlListed, to be freed */
} QlLogFiles;

QlLogFiles *ql_log_files_list(const QlCheckedLedger *ledger, const QlSelection *selection,
                              const QlDemands *demands, QlWork *work, GError **error);
void ql_log_files_free(QlLogFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlLogFiles, ql_log_files_free)

#endif
