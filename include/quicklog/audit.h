/* Verifying. */
#ifndef QUICKLOG_AUDIT_H
#define QUICKLOG_AUDIT_H

#include <quicklog/detail.h>
#include <quicklog/keys.h>

G_BEGIN_DECLS

/* The values are the CLI's exit codes. */
typedef enum { QL_INTACT = 0, QL_TAMPERED = 1, QL_INCOMPLETE = 3 } QlVerdict;
QL_API const char *ql_verdict_name(QlVerdict verdict);

/* A finding, or with the verdict QL_INTACT a note. What does not apply is NULL, 0 or QL_NO_TIME. */
typedef struct {
    QlVerdict verdict;
    const char *kind;
    const char *id; /* names this exact finding from one audit to the next */
    const char *log, *file;
    guint64 line, last_line;
    guint64 entries;      /* sealed entries that it leaves unverified */
    gint64 after, before; /* the proven times on either side */
    const char *message, *hint;
    /* With detail: of QlLine, those at and around it, without the middle of a long range. NULL for
     * a note, and past 20 findings in a file or 2,000 in all. */
    GPtrArray *lines;
    gboolean is_accepted; /* it is a note only because of ql_audit_accept() */
} QlFinding;

/* A file that holds a log's sealed entries. */
typedef struct {
    const char *path;
    gint64 from, to;     /* when its first chain opened, and its last ended; or QL_NO_TIME */
    guint64 entries;     /* verified */
    gboolean is_unusual; /* the shell's pattern LOG* would not match its name */
} QlFileResult;

typedef struct {
    const char *name;
    QlVerdict verdict;
    guint64 entries, chains, files;
    gint64 since; /* the start of its window */
    /* For a stream, whose name is HOST/STREAM. A host with no stream has its bare name. */
    const char *host, *installation;
    gint64 proven; /* the time of its last proven control entry, or QL_NO_TIME */
    /* With detail, and otherwise NULL. */
    GArray *timeline;         /* of QlStretch, in no order */
    GPtrArray *chain_results; /* of QlChainResult, oldest first */
    /* For a log of files. */
    gint64 began; /* when its first chain opened; QL_NO_TIME if the ledger is pruned past that */
    GPtrArray *file_results; /* of QlFileResult, oldest first; NULL for a stream */
} QlLogResult;

typedef struct {
    QlVerdict verdict;
    guint64 entries; /* data entries verified */
    const char *host, *installation;
    gint64 time;           /* of the snapshot; QL_NO_TIME if none is proven */
    const char *challenge; /* that the snapshot answers, or NULL */
    GPtrArray *logs;       /* of QlLogResult, by name */
    GPtrArray *findings;   /* of QlFinding */
    GPtrArray *notes;      /* of QlFinding */
    gboolean is_stream;    /* `logs` are streams, and `time` is the earliest `proven` */
    const char *key_id;    /* of the key as it was loaded, or NULL if it came from no file */
    GBytes *extract;       /* with a QlChooseFunc that chose something, and otherwise NULL */
    guint64 extracted;     /* the entries that it shows */
} QlReport;

typedef struct QlAudit QlAudit;
/* Receives verified entries as they came in, whole lines at a time. FALSE stops the audit. */
typedef gboolean (*QlEntryFunc)(const char *text, gsize length, gpointer data);
/* Hears how many bytes of the logs have been read. Called on any thread, but on one at a time. */
typedef void (*QlProgressFunc)(guint64 done, guint64 total, gpointer data);

/* The key must outlive the audit. Unless it names a host and an installation, the verdict is at
 * best QL_INCOMPLETE: see ql_key_narrow(). */
QL_API QlAudit *ql_audit_new(const QlKey *key);
/* An export or a state directory. Without it, files are checked with the key alone. */
QL_API void ql_audit_set_evidence(QlAudit *audit, const char *dir);
/* What the report calls that directory, as when it was unpacked from an archive. */
QL_API void ql_audit_set_evidence_name(QlAudit *audit, const char *name);
QL_API void ql_audit_add_path(QlAudit *audit, const char *path);
/* Selects the logs whose path, or its last part, matches. Directories then select no others. */
QL_API void ql_audit_add_log(QlAudit *audit, const char *glob);
/* Holds the evidence against what earlier audits proved, which is kept in this file, and adds what
 * this one proves. The first audit makes the file. */
QL_API void ql_audit_set_anchor(QlAudit *audit, const char *path);
/* The snapshot must answer this challenge. */
QL_API void ql_audit_set_challenge(QlAudit *audit, const char *challenge);
/* The snapshot's time must be within that many seconds of this machine's. */
QL_API void ql_audit_set_max_age(QlAudit *audit, gint64 seconds);
/* In the window, the ledger must have had a record at least that often. */
QL_API void ql_audit_set_max_silence(QlAudit *audit, gint64 seconds);
/* Starts the window of the logs that match `glob`; the last match wins. NULL sets the default. */
QL_API void ql_audit_add_since(QlAudit *audit, const char *glob, gint64 time);
/* For a quick look between full audits: rotated files that were last written before their log's
 * window are not read, and the window need not hold any entry. */
QL_API void ql_audit_set_recent(QlAudit *audit, gboolean recent);
/* The paths are a collector's files of tagged messages, and there is no evidence. A stream that
 * falls silent before `until` is a finding; QL_NO_TIME stands for now. */
QL_API void ql_audit_set_stream(QlAudit *audit, gint64 until);
/* Once any host is expected, one that is absent or not expected is a finding. `installation` may be
 * NULL. */
QL_API QL_CHECKED gboolean ql_audit_expect_host(QlAudit *audit, const char *host,
                                                const char *installation, GError **error);
/* Turns the `incomplete` finding with this id into a note. */
QL_API void ql_audit_accept(QlAudit *audit, const char *id);
QL_API void ql_audit_set_threads(QlAudit *audit, guint threads);
QL_API void ql_audit_set_entry_func(QlAudit *audit, QlEntryFunc func, gpointer data);
/* Delivers only the intervals that reach between the start of their log's window and `until`, which
 * may be QL_NO_TIME. What is verified stays the same. */
QL_API void ql_audit_set_entry_period(QlAudit *audit, gint64 until);
QL_API void ql_audit_set_progress_func(QlAudit *audit, QlProgressFunc func, gpointer data);
/* Adds timelines, chains and lines to the report. Files with findings are then read twice. */
QL_API void ql_audit_set_detail(QlAudit *audit, gboolean detail);
QL_API QlReport *ql_audit_run(QlAudit *audit, GError **error);
QL_API void ql_audit_free(QlAudit *audit);
QL_API void ql_report_free(QlReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAudit, ql_audit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlReport, ql_report_free)

G_END_DECLS

#endif
