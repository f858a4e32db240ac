/* What a destination asks for. */
#ifndef QUICKLOG_SETTINGS_H
#define QUICKLOG_SETTINGS_H

#include <quicklog/base.h>

G_BEGIN_DECLS

typedef enum { QL_MODE_TAGS, QL_MODE_AGGREGATE } QlMode;
typedef enum { QL_LAYOUT_DETACHED, QL_LAYOUT_INLINE } QlLayout;

/* When a batch leaves its write to the writer's thread. Its lines are safe from a kill meanwhile.
 */
typedef enum {
    QL_DEFER_NEVER,
    QL_DEFER_BUSY_OR_NEW, /* also if its chain is new, so that no batch waits for the ledger's sync
                           */
    QL_DEFER_BUSY,        /* if the log was written in the last 2 ms */
} QlDeferral;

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
    QL_SET_DIR_PERM,     /* when -1, a new directory gets 0700 */
    QL_SET_KEEP_ACCESS,  /* 1 sets the owner and permissions only of a file that it makes [0] */
    QL_SET_DEFER_WRITES, /* a QlDeferral; of no effect with an fsync interval of 0 [never] */
    /* 1 holds no ticket for a log whose path is at fault, rather than its disk, since that may
     * never mend. Its messages wait, or are dropped, like those without one. [0] */
    QL_SET_SKIP_BAD_PATHS,
    QL_SET_ENTERPRISE,   /* the number in a stream's SD-ID [32473] */
    QL_SET_MESSAGE_SIZE, /* bytes of a tagged message, with its header; 2048 to 60000 [7168] */
    QL_SET_MAC,          /* a QlMac [xmac] */
    QL_SET_COUNTER,      /* a QlCounter, for ctmac1 and ctmac2 only; -1 until set [std-opt] */
    QL_SET_CIPHER,       /* a QlCipher [none] */
    QL_SET_CHUNK_LENGTH, /* bytes of text in an encrypted chunk, 16 to 16384; -1 until set [256] */
    QL_SET_SIGNATURE,    /* a QlSignature, for a public installation only [ed25519 there] */
    QL_SET_SIGN_DELAY,   /* most milliseconds before an entry is signed; -1 until set [5] */
} QlSetting;

QL_API QlSettings *ql_settings_new(void);
/* Fails, naming the allowed range, if the value is outside it. */
QL_API QL_CHECKED gboolean ql_settings_set(QlSettings *settings, QlSetting setting, gint64 value,
                                           GError **error);
/* By the name of the value, for the mode, layout, MAC, counter, cipher and signature. Fails, naming
 * the choices, on any other word. */
QL_API QL_CHECKED gboolean ql_settings_set_word(QlSettings *settings, QlSetting setting,
                                                const char *word, GError **error);
/* Fails, with the reason, on settings that cannot work together. No log opens under those. */
QL_API QL_CHECKED gboolean ql_settings_check(const QlSettings *settings, GError **error);
/* -1 for a setting that this library does not have. */
QL_API gint64 ql_settings_get(const QlSettings *settings, QlSetting setting);
QL_API void ql_settings_free(QlSettings *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSettings, ql_settings_free)

G_END_DECLS

#endif
