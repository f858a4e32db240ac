/* Groups a log's chains by the file that they should share. */
#ifndef QL_LOCATE_RUNS_H
#define QL_LOCATE_RUNS_H

#include "prove/source.h"

typedef struct QlRun QlRun;

struct QlRun {
    QlClaim claim;
    guint64 start;          /* the bytes before the first chain, carried ones too */
    guint64 entries, bytes; /* as the chains' ends claim */

    /* Its first sealed line, by which its file is found. */
    bool has_first;
    guint64 first_offset;
    guint32 first;

    QlRun *next;
};

/* Of QlRun, in the order of their last chains. */
GPtrArray *ql_runs_new(QlWork *work, const QlListedLog *log);
/* Makes one run of neighbours that have turned out to share a file. */
void ql_runs_merge(GPtrArray *runs);

QlRun *ql_run_new(const QlListedLog *log);
void ql_run_free(QlRun *run);
void ql_run_add(QlRun *run, const QlListedChain *chain);
/* For a run that has no file: takes out what may be absent. */
void ql_run_drop_expired(QlRun *run);
/* Whether any of its bytes in the window can be nowhere but in a file. */
bool ql_run_needs_file(const QlRun *run);

/* The fingerprint of the chain's first line in its log, if it has one and that is known. */
bool ql_chain_first_line(QlWork *work, const QlListedChain *chain, guint32 *first);

static inline const QlListedChain *ql_run_chain(const QlRun *run, guint index)
{
    return run->claim.chains->pdata[index];
}

/* Its last chain, or else the one whose carried bytes it holds. NULL once all are dropped. */
static inline const QlListedChain *ql_run_last(const QlRun *run)
{
    return run->claim.chains->len > 0 ? ql_last_chain(run->claim.chains) : run->claim.carrier;
}

static inline bool ql_run_has_expired(const QlRun *run)
{
    return !ql_run_last(run) || ql_run_last(run)->expired;
}

static inline const QlLogFile *ql_run_file(const QlRun *run)
{
    return run->claim.source.file;
}

#endif
