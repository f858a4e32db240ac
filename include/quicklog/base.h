/* Errors, text and times. */
#ifndef QUICKLOG_BASE_H
#define QUICKLOG_BASE_H

#include <glib.h>

G_BEGIN_DECLS

#define QL_API __attribute__((visibility("default")))
#define QL_CHECKED G_GNUC_WARN_UNUSED_RESULT
/* Define QL_STRICT to be warned of further results that should not be ignored. */
#ifdef QL_STRICT
#define QL_CHECKED_IF_STRICT QL_CHECKED
#else
#define QL_CHECKED_IF_STRICT
#endif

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

/* Reads a list that a person typed, however their editor saved it. Gives each line as UTF-8, with
 * no blank at either end and none but the space within. A line that starts with # is given empty.
 * An error does not name the file. */
QL_API GStrv ql_list_load(const char *path, GError **error);

/* Makes a path that was built from a message's fields safe to open: no name in it climbs, is too
 * long or holds a NUL, and it does not end in a directory. Returns whether it changed anything. */
QL_API gboolean ql_path_mend(GString *path);

/* Reads a length of time, such as 45s, 30m, 12h, 28d, 4w or "28 days". */
QL_API QL_CHECKED gboolean ql_duration_parse(const char *text, gint64 *seconds, GError **error);
/* Reads a date (midnight UTC), a time with its zone, "now", or a length of time as an age. */
QL_API QL_CHECKED gboolean ql_time_parse(const char *text, gint64 *time, GError **error);
/* RFC 3339, in UTC. */
QL_API char *ql_time_format(gint64 time);

G_END_DECLS

#endif
