/* libquicklog: seal log lines under one-time keys, and verify them.
 *
 * Structs that the library returns are read-only and may gain members at their end, so never
 * allocate or copy one. Times are seconds since 1970 UTC. Names taken from evidence, and messages
 * that quote them, may hold any bytes: pass them through ql_text_printable() before display. */
#ifndef QUICKLOG_H
#define QUICKLOG_H

#include <glib.h>

G_BEGIN_DECLS

#define QL_API __attribute__((visibility("default")))
#define QL_CHECKED G_GNUC_WARN_UNUSED_RESULT

#define QL_DEFAULT_STATE_DIR "/var/lib/quicklog"
#define QL_NO_TIME G_MININT64

/* Errors. A message names the cause and, where there is one, the fix. */

#define QL_ERROR (ql_error_quark())
typedef enum {
    QL_ERROR_USAGE, /* an argument that cannot work */
    QL_ERROR_IO,
    QL_ERROR_KEY,   /* a mistyped key file, or the key of another installation */
    QL_ERROR_STATE, /* a missing or damaged state directory */
    QL_ERROR_BUSY,  /* another writer has the log, or the state is locked */
} QlError;
QL_API GQuark ql_error_quark(void);

QL_API const char *ql_version(void);

/* The AES back end in use: "vaes", "aesni", "armv8" or "evp". Fails if QUICKLOG_BACKEND names one
 * that is unknown or that this processor lacks. */
QL_API const char *ql_backend_name(GError **error);

/* Valid UTF-8 with no control or direction character; anything else becomes \xNN. */
QL_API char *ql_text_printable(const char *text);

/* Makes a path that was built from a message's fields safe to open: no name in it climbs, is too
 * long or holds a NUL, and it does not end in a directory. Returns whether it changed anything. */
QL_API gboolean ql_path_mend(GString *path);

/* Reads a date (midnight UTC), an RFC 3339 time, or an age such as 28d, 12h, 30m, 45s or 4w. */
QL_API QL_CHECKED gboolean ql_time_parse(const char *text, gint64 *time, GError **error);
/* RFC 3339, in UTC. */
QL_API char *ql_time_format(gint64 time);

/* Settings */

typedef enum { QL_MODE_TAGS, QL_MODE_AGGREGATE } QlMode;
typedef enum { QL_LAYOUT_DETACHED, QL_LAYOUT_INLINE } QlLayout;

QL_API const char *ql_mode_name(QlMode mode);
QL_API const char *ql_layout_name(QlLayout layout);
QL_API QL_CHECKED gboolean ql_mode_parse(const char *name, QlMode *mode, GError **error);
QL_API QL_CHECKED gboolean ql_layout_parse(const char *name, QlLayout *layout, GError **error);

/* What one destination asks for. Every setting is a number; the default is in brackets. */
typedef struct QlSettings QlSettings;
typedef enum {
    QL_SET_MODE,             /* a QlMode [tags] */
    QL_SET_LAYOUT,           /* a QlLayout [detached] */
    QL_SET_METRONOME,        /* seconds between beats; 0 for none while idle [60] */
    QL_SET_CHECKPOINT_EVERY, /* entries, 1 to 65536 [1024] */
    QL_SET_FSYNC_INTERVAL,   /* seconds; 0 syncs every batch [1] */
    QL_SET_RETRY_INTERVAL,   /* most seconds between tries at a log that fails [60] */
    QL_SET_BACKLOG,          /* messages that may wait for each log that fails [10000] */
    QL_SET_CREATE_DIRS,      /* 0 or 1 [0] */
    QL_SET_FILE_UID,         /* this and the next five: -1 leaves it alone [-1] */
    QL_SET_FILE_GID,
    QL_SET_FILE_PERM, /* when -1, a new file gets 0600 */
    QL_SET_DIR_UID,
    QL_SET_DIR_GID,
    QL_SET_DIR_PERM,    /* when -1, a new directory gets 0700 */
    QL_SET_KEEP_ACCESS, /* 1 sets the owner and permissions only of a file that it makes [0] */
} QlSetting;

QL_API QlSettings *ql_settings_new(void);
/* Fails, naming the allowed range, if the value is outside it. */
QL_API QL_CHECKED gboolean ql_settings_set(QlSettings *settings, QlSetting setting, gint64 value,
                                           GError **error);
QL_API void ql_settings_free(QlSettings *settings);

/* Keys */

typedef struct QlKey QlKey;
QL_API QlKey *ql_key_load(const char *path, GError **error);
/* Writes a new file, with mode 0600. */
QL_API QL_CHECKED gboolean ql_key_save(const QlKey *key, const char *path, GError **error);
/* "audit" (one installation), "fleet" (every host), "seed" (for ql_state_init_from_seed() alone),
 * "host" or "chain". */
QL_API const char *ql_key_kind(const QlKey *key);
/* What it is limited to, or NULL. */
QL_API const char *ql_key_host(const QlKey *key);
QL_API const char *ql_key_installation(const QlKey *key);
QL_API const char *ql_key_chain(const QlKey *key);

QL_API QlKey *ql_key_new_fleet(void);
QL_API QlKey *ql_key_derive_seed(const QlKey *fleet, const char *host, GError **error);
/* The key for one host and, if given, one installation. Each may be NULL if the key has it. */
QL_API QlKey *ql_key_narrow(const QlKey *key, const char *host, const char *installation,
                            GError **error);
/* The key for one chain that the evidence lists. */
QL_API QlKey *ql_key_for_chain(const QlKey *key, const char *evidence, const char *chain,
                               GError **error);
QL_API void ql_key_free(QlKey *key);

/* The state directory */

/* Makes a state directory and writes its audit key to a new file. Overwrites neither. `host`
 * defaults to this machine's name, and `owner` (a user name or id) to the caller. */
QL_API QL_CHECKED gboolean ql_state_init(const char *dir, const char *key_path, const char *host,
                                         const char *owner, GError **error);
/* As ql_state_init(), but first moves what is at `dir` aside, and says where in `moved_to` (NULL
 * if there was nothing). For root, `owner` defaults to that of the old state. Refused while a
 * writer runs. */
QL_API QL_CHECKED gboolean ql_state_replace(const char *dir, const char *key_path, const char *host,
                                            const char *owner, char **moved_to, GError **error);
/* Makes a state directory that the seed's fleet key verifies, and then erases the seed's file. With
 * `moved_to`, replaces as ql_state_replace() does. */
QL_API QL_CHECKED gboolean ql_state_init_from_seed(const char *dir, const char *seed_path,
                                                   const char *owner, char **moved_to,
                                                   GError **error);
/* Whether `dir` is a state directory, as opposed to an export or anything else. */
QL_API gboolean ql_state_is_live(const char *dir);

typedef struct {
    gint64 time; /* of the snapshot */
    guint64 logs, files, bytes;
} QlExported;
/* Writes a snapshot, and the logs cut at its heads, to a new or empty directory. `challenge` and
 * `search_dirs` (further directories with rotated files) may be NULL. Free with g_free(). */
QL_API QlExported *ql_state_export(const char *dir, const char *out, const char *challenge,
                                   const char *const *search_dirs, GError **error);

typedef struct {
    guint64 volumes, chains, bytes;
} QlPruned;
/* Removes the evidence that no audit with --since `before`, or later, needs. Free with g_free(). */
QL_API QlPruned *ql_state_prune(const char *dir, gint64 before, GError **error);

/* What a state directory or an export says of itself. No key is used, so none of it is proven. */

typedef struct {
    const char *id;
    QlMode mode;
    QlLayout layout;
    guint64 volume, offset;
    gint64 opened, closed; /* `closed` is QL_NO_TIME while it is open */
    const char *ending;    /* "open", "lost", or the reason in its close, such as "stop" */
    guint64 entries, bytes, pending;
} QlChainInfo;

typedef struct {
    const char *name;
    GPtrArray *chains; /* of QlChainInfo, oldest first */
} QlLogInfo;

typedef struct {
    const char *host, *installation;
    gboolean live;    /* a state directory, not an export */
    gboolean running; /* a writer has it open */
    guint64 volumes, pruned_volumes;
    guint64 evidence_bytes; /* ledger and detached tags */
    gint64 first_time, last_time;
    GPtrArray *logs; /* of QlLogInfo, by name */
} QlInventory;

QL_API QlInventory *ql_inventory_read(const char *dir, GError **error);
QL_API void ql_inventory_free(QlInventory *inventory);

/* Writing. All calls are thread-safe, except that a QlBatch serves one thread at a time. */

typedef struct QlWriter QlWriter;
typedef struct QlOutput QlOutput;
typedef struct QlBatch QlBatch;

/* For a daemon that runs with its capabilities switched off. `raise` is called on the acting thread
 * before files are opened, and `lower` afterwards with its result. Set once, before any writer. */
QL_API void ql_writer_set_privileges(gpointer (*raise)(void), void (*lower)(gpointer saved));

/* Returns this process's one writer for the directory, with a new reference. The first call checks
 * the state, finishes what a killed writer left, and starts a thread that beats, syncs and retries,
 * so it must come after any fork. On sound state it writes nothing. */
QL_API QlWriter *ql_writer_open(const char *state_dir, GError **error);
/* Drops a reference. The last one closes every chain, and fails if any text did not reach its log.
 * Free the writer's outputs and batches first. Tickets not yet taken go to `release`, if given. */
QL_API gboolean ql_writer_close(QlWriter *writer, GDestroyNotify release, GError **error);
/* Follows a rotation now: open logs whose name has passed to another file, or to none, move on. */
QL_API void ql_writer_reopen(QlWriter *writer);
/* The next message for the operator, or NULL. Poll it, and g_free() the result. */
QL_API char *ql_writer_take_problem(QlWriter *writer);
/* The next ticket whose message has stopped waiting, or NULL. Poll it. */
QL_API gpointer ql_writer_take_ticket(QlWriter *writer);

/* One destination. The settings are copied. A log outlives its output by a few seconds, so an
 * output made after a reload goes on with the same chain. */
QL_API QlOutput *ql_output_new(QlWriter *writer, const QlSettings *settings);
QL_API void ql_output_free(QlOutput *output);
/* Opens a log and its chain now. Without this, the first message does. */
QL_API QL_CHECKED gboolean ql_output_open(QlOutput *output, const char *path, GError **error);

typedef enum {
    QL_WRITE_SEALED,  /* safe from a kill; reaches the file with the batch */
    QL_WRITE_WAITING, /* the log fails; a copy waits, unsealed, and is retried */
    QL_WRITE_DROPPED, /* the backlog is full; the ledger will hold the count */
} QlWriteResult;

/* Seals each line of `text` on the calling thread, adding a last LF if there is none. A message
 * with a ticket (any pointer but NULL) is never dropped while the writer runs: after
 * QL_WRITE_WAITING, and only then, the ticket comes back through ql_writer_take_ticket(), and the
 * caller must bound how many it has out. */
QL_API QlWriteResult ql_output_write(QlOutput *output, QlBatch *batch, const char *path,
                                     const char *text, gsize length, gpointer ticket);

typedef enum {
    QL_COUNT_SEALED, /* messages, since ql_output_new() */
    QL_COUNT_DROPPED,
    QL_COUNT_WAITING, /* now */
} QlCount;
QL_API guint64 ql_output_count(const QlOutput *output, QlCount count);

/* The logs that one thread has sealed to since its last flush, which gives each a single write. */
QL_API QlBatch *ql_batch_new(void);
QL_API void ql_batch_flush(QlBatch *batch);
/* Flushes first. */
QL_API void ql_batch_free(QlBatch *batch);

/* Verifying */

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
} QlFinding;

typedef struct {
    const char *name;
    QlVerdict verdict;
    guint64 entries, chains, files;
    gint64 since; /* the start of its window */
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
} QlReport;

typedef struct QlAudit QlAudit;
/* Receives verified entries as they came in, whole lines at a time. FALSE stops the audit. */
typedef gboolean (*QlEntryFunc)(const char *text, gsize length, gpointer data);

/* The key must outlive the audit. Unless it names a host and an installation, the verdict is at
 * best QL_INCOMPLETE: see ql_key_narrow(). */
QL_API QlAudit *ql_audit_new(const QlKey *key);
/* An export or a state directory. Without it, files are checked with the key alone. */
QL_API void ql_audit_set_evidence(QlAudit *audit, const char *dir);
QL_API void ql_audit_add_path(QlAudit *audit, const char *path);
/* Starts the window of the logs that match `glob`; the last match wins. NULL sets the default. */
QL_API void ql_audit_add_since(QlAudit *audit, const char *glob, gint64 time);
/* Turns the `incomplete` finding with this id into a note. */
QL_API void ql_audit_accept(QlAudit *audit, const char *id);
QL_API void ql_audit_set_threads(QlAudit *audit, guint threads);
QL_API void ql_audit_set_entry_func(QlAudit *audit, QlEntryFunc func, gpointer data);
QL_API QlReport *ql_audit_run(QlAudit *audit, GError **error);
QL_API void ql_audit_free(QlAudit *audit);
QL_API void ql_report_free(QlReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSettings, ql_settings_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlKey, ql_key_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlInventory, ql_inventory_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlBatch, ql_batch_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlAudit, ql_audit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlReport, ql_report_free)

G_END_DECLS

#endif
