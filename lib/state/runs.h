/* Groups a log's chains by the file that they went to, and finds the files that hold that text
 * now. Files are known by their first lines, since a rotation or a `touch` changes names and times.
 * It may name too many files for a run, and should never name too few. */
#ifndef QL_STATE_RUNS_H
#define QL_STATE_RUNS_H

#include "state/ledger-index.h"

/* A line by which a file can be known. */
typedef struct {
    guint64 offset;
    guint64 key; /* its fingerprint; or for an open entry, what ql_run_key_of_chain() gives */
} QlRunLine;

/* The text of one file. An adopted file is a run of the chain that adopted it. */
typedef struct {
    const QlIndexedLog *log;
    GPtrArray *chains; /* of QlIndexedChain, oldest first: all whose evidence it needs */
    GArray *lines;     /* of QlRunLine; empty if it has no sealed text, or its tags are gone */
    guint64 length;    /* QL_UNLIMITED if not known */
    bool is_adopted;

    GPtrArray *files; /* of QlListed: those that may hold it */
    bool is_found;    /* one of them has its line */
} QlHostRun;

static inline guint64 ql_run_key_of_chain(const QlId *chain)
{
    guint64 key;
    memcpy(&key, chain, sizeof key);
    return key | (guint64)1 << 63;
}

/* runs.c */

/* The runs of these QlIndexedLog, log by log, with no files yet. */
GPtrArray *ql_host_runs_new(const QlEvidence *snapshot, const GPtrArray *logs);

/* run-files.c */

/* Fills in their files. Returns the set of those QlListed in which no run was recognised, but for
 * empty ones and those that seem to be another program's. */
GHashTable *ql_runs_find_files(const GPtrArray *runs);

#endif
