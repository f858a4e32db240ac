/* Installations that anyone can verify, and extracts of their logs. */
#ifndef QUICKLOG_SIGNATURES_H
#define QUICKLOG_SIGNATURES_H

#include <quicklog/audit.h>

G_BEGIN_DECLS

/* Makes a state directory whose logs are signed, and writes its public key to a new file. It can
 * encrypt only if it is given `reading_key_path`, a new file for the secret key that reads.
 * Otherwise as ql_state_init() or, with `moved_to`, as ql_state_replace(). */
QL_API QL_CHECKED gboolean ql_state_init_public(const char *dir, const char *key_path,
                                                const char *reading_key_path, const char *host,
                                                const char *owner, char **moved_to, GError **error);

/* Says whether an extract shows this entry, which ends with its LF. `line` counts from 1 in `file`,
 * which is NULL if the entry is in the evidence alone. It may be asked again, and is for the
 * line of each chunk of an encrypted entry. */
typedef gboolean (*QlChooseFunc)(const char *file, guint64 line, const char *text, gsize length,
                                 gpointer data);
/* Has an audit under a public key offer each entry of each proven interval, and put an extract of
 * the chosen ones in its report. */
QL_API void ql_audit_set_choose_func(QlAudit *audit, QlChooseFunc func, gpointer data);

typedef struct {
    const char *log, *chain;
    guint64 entry;  /* its number in the chain, from 1; or its first chunk's */
    guint64 serial; /* of its signature, in the chain */
    gint64 time;    /* of that signature, by the host's clock */
    const char *text;
    gsize length; /* with the LF */
} QlExtractedEntry;

typedef struct {
    QlVerdict verdict; /* QL_INTACT or QL_TAMPERED */
    const char *fault; /* what is wrong, or NULL */
    guint64 fault_line;
    GPtrArray *entries; /* of QlExtractedEntry; empty on a fault */
} QlExtract;

/* Fails if the key is not a public one, or if `bytes` are no extract or another installation's.
 * The result keeps a reference to them. */
QL_API QlExtract *ql_extract_check(const QlKey *key, GBytes *bytes, GError **error);
QL_API void ql_extract_free(QlExtract *extract);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlExtract, ql_extract_free)

G_END_DECLS

#endif
