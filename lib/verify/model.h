/* What an audit knows: logs, their chains as the ledger lists them, and the files that should hold
 * them. */
#ifndef QL_VERIFY_MODEL_H
#define QL_VERIFY_MODEL_H

#include "explain/findings.h"
#include "format/mark.h"
#include "format/scheme.h"
#include "format/scope.h"
#include "io/evidence.h"
#include "prove/keys.h"
#include "verify/seeker.h"

typedef struct {
    QlId id;
    QlMode mode;
    QlLayout layout;
    QlScheme scheme;
    QlBlock seed; /* under a public key, random */
    QlBlock reading_seed;
    bool is_readable;       /* it is encrypted, and the audit's key gave that seed */
    QlKeyList *opens;       /* the first keys of a signed chain, or NULL */
    guint64 volume, record; /* of its `open` record */
    guint64 offset;
    QlHash adopted;
    gint64 opened;
    QlStamp opened_at, ended_at;

    /* Its open entry. */
    QlHash entry_hash;
    guint32 entry_length, entry_lead;

    bool has_end; /* `end` is its close or head, which is not yet authenticated */
    bool lost;    /* the ledger says that it has none */
    QlMark end;
    bool expired;
    bool held_by_clock; /* it would have expired but for a step that is not accepted */
} QlListedChain;

typedef struct QlRun QlRun;
typedef struct QlMemory QlMemory;
typedef struct QlTrace QlTrace;
typedef struct QlExcerpt QlExcerpt;
typedef struct QlAuditedLog QlAuditedLog;

typedef struct {
    const QlListed *listed;
    bool is_exact;  /* it has its log's own name */
    bool is_given;  /* it is a PATH */
    bool is_away;   /* it is in a further directory, and may be another log's */
    bool is_loose;  /* it is neither in an export nor measured by the snapshot */
    bool is_judged; /* it holds no run, and has been reported on */
    QlRun *run;

    const QlAuditedLog *last_log; /* of those that it may belong to, the last by name */

    bool has_lead;
    guint32 lead;
} QlFile;

typedef struct {
    guint64 count, volume, record;
    gint64 time;
    QlStamp at;
} QlDrop;

struct QlAuditedLog {
    char *name;
    GPtrArray *chains; /* of QlListedChain, oldest first */
    GArray *drops;     /* of QlDrop */
    gint64 since;
    bool is_selected;
    bool has_past;    /* some of its chains have expired or been pruned */
    GPtrArray *files; /* of QlFile, which are the case's */
    GPtrArray *runs;  /* of QlRun, oldest first; NULL until they are needed */
    QlFindings *findings;
};

/* The chains that share a file. */
struct QlRun {
    QlAuditedLog *log;
    GPtrArray *chains;            /* without those that have expired */
    const QlListedChain *carrier; /* whose carried bytes start the file, or NULL */
    guint64 start;                /* the bytes before the first chain, carried ones too */
    guint64 entries, bytes;       /* as the chains' ends claim */
    bool after_expired;           /* what precedes the first chain has expired */
    bool is_expired;              /* all of it has; `chains` then has them all */
    bool is_merged;               /* its chains went to an earlier run */

    /* Its first sealed line, by which its file is found. */
    bool has_anchor;
    guint64 anchor_offset;
    guint32 anchor;

    QlRun *next;
    QlFile *file;
    bool is_missing; /* it has been reported as that */
    guint64 verified;
    QlFindings *findings;
    QlTrace *trace;     /* with detail, from its full walk on */
    QlExcerpt *excerpt; /* while it is walked for the lines of its findings */
};

typedef struct {
    gint64 from, to;
} QlPeriod;

struct QlAudit {
    const QlKey *key;
    char *evidence, *evidence_name;
    char *challenge, *anchor;
    gint64 max_age, max_silence; /* 0 for no limit */
    GPtrArray *paths, *globs;
    GArray *windows;
    GHashTable *accepted;
    guint threads;
    QlEntryFunc entry_func;
    gpointer entry_data;
    bool has_period; /* entries are delivered only from the window's start to `period_end` */
    gint64 period_end;
    QlProgressFunc progress_func;
    gpointer progress_data;
    bool wants_detail, is_recent;
    QlChooseFunc choose_func;
    gpointer choose_data;
    bool is_stream;
    gint64 stream_until;
    GHashTable *expected; /* "HOST" and "HOST INSTALLATION"; NULL unless any host is expected */
};

/* One pass of an audit over one snapshot. */
typedef struct {
    const QlAudit *audit;
    QlEvidence *evidence; /* NULL with the key alone */
    QlReport *report;
    QlFindings *findings;     /* those of no one log */
    QlVerdict common_verdict; /* theirs, once they are published */
    QlCredit credit;

    GPtrArray *logs; /* of QlAuditedLog, by name once the ledger is read */
    GHashTable *logs_by_name, *chains_by_id;
    QlTimeline *timeline;
    char *unaccepted_step; /* the identity of the first return from a forward step that is not
                              accepted */
    bool is_pruned;
    bool is_delegated;     /* the key is for one chain, and the text around that is not judged */
    bool has_restarted;    /* the ledger's head declares doubt */
    bool is_state_damaged; /* the ledger has no head */
    gint64 damaged_after;  /* then the time of its last record */

    QlSeeker *reading_seeker; /* made for the first encrypted chain */
    QlCatalog *catalog;
    GPtrArray *listed, *files; /* of QlListed and QlFile, to be freed */
    GHashTable *runs_by_anchor;
    const char *absent_path; /* a PATH that fits a log but does not exist */
    const char *unmatched_glob;

    QlMemory *memory;     /* with an anchor; not the case's to free */
    guint64 edge_entries; /* delivered, though they may lie outside the period */
    QlPeriod edges;

    GArray *picks; /* of QlPick, for an extract; NULL until there is one */

    guint64 bytes_expected;
    _Atomic guint64 bytes_read;
    _Atomic guint spare_threads; /* that have no file of their own to check */

    GMutex mutex;
    GError *error; /* the first that any thread met */
    _Atomic bool is_stopped;
} QlCase;

QlCase *ql_case_new(const QlAudit *audit);
void ql_case_free(QlCase *audit_case);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlCase, ql_case_free)
/* Ends the audit with an error, which it takes. */
void ql_case_fail(QlCase *audit_case, GError *error);
/* Made if there is none. */
QlAuditedLog *ql_case_log(QlCase *audit_case, const char *name);
QlFile *ql_case_add_file(QlCase *audit_case, const QlListed *listed);

/* From an authentic `open` record. `ledger` is the volume's state before it. */
QlListedChain *ql_listed_chain_new(const QlRecord *record, const QlBlock *ledger);
/* From a record that is proven only if the chain turns out to start with its text. */
QlListedChain *ql_listed_chain_from_seed(const QlRecord *record, const QlBlock *seed);
void ql_listed_chain_free(QlListedChain *chain);
QlKeys *ql_listed_chain_keys(QlCase *audit_case, const QlListedChain *chain, QlCredit *credit);
/* Whether its end was made with the key of that very position. */
bool ql_listed_chain_end_is_authentic(const QlListedChain *chain, QlKeys *keys);

QlRun *ql_run_new(QlCase *audit_case, QlAuditedLog *log);
void ql_run_add(QlRun *run, QlListedChain *chain);

static inline QlListedChain *ql_run_chain(const QlRun *run, guint index)
{
    return run->chains->pdata[index];
}

/* The close or head of its last chain, or NULL. */
static inline const QlMark *ql_run_end(const QlRun *run)
{
    const QlListedChain *last = run->chains->len ? ql_run_chain(run, run->chains->len - 1) : NULL;
    return last && last->has_end ? &last->end : NULL;
}

static inline bool ql_run_is_audited(const QlRun *run)
{
    return !run->is_expired && !run->is_merged;
}

#endif
