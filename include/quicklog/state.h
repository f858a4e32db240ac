/* The state directory. */
#ifndef QUICKLOG_STATE_H
#define QUICKLOG_STATE_H

#include <quicklog/settings.h>

G_BEGIN_DECLS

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
    guint64 volumes, chains, bytes;
    guint64 kept; /* volumes that are old enough, and still needed */
} QlPruned;
/* Removes the evidence that no audit with --since `before`, or later, needs. That of text which is
 * still beside its log stays. Free with g_free(). */
QL_API QlPruned *ql_state_prune(const char *dir, gint64 before, GError **error);
/* Also keeps that of the rotated files in these further directories, with NULL after the last. */
QL_API QlPruned *ql_state_prune_searching(const char *dir, gint64 before,
                                          const char *const *search_dirs, GError **error);

/* What a state directory or an export says of itself. No key is used, so none of it is proven. */

typedef struct {
    const char *id;
    QlMode mode;
    QlLayout layout;
    guint64 volume, offset;
    gint64 opened, closed; /* `closed` is QL_NO_TIME while it is open */
    const char *ending; /* "open", "lost", "pruned", or the reason in its close, such as "stop" */
    guint64 entries, bytes, pending;
    const char *suite, *cipher; /* as its `open` record names them, such as "xmac" and "none" */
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
    GPtrArray *logs;    /* of QlLogInfo, by name */
    GPtrArray *streams; /* the names of those that a sender has opened; none in an export */
    guint64 enrolled;   /* senders that a collector can check; none in an export */
} QlInventory;

QL_API QlInventory *ql_inventory_read(const char *dir, GError **error);
QL_API void ql_inventory_free(QlInventory *inventory);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlInventory, ql_inventory_free)

G_END_DECLS

#endif
