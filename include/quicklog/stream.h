/* Tagging messages in flight. All calls are thread-safe, except that a QlOutbox serves one thread
 * at a time. docs/spec/format-streams.md says what is covered. */
#ifndef QUICKLOG_STREAM_H
#define QUICKLOG_STREAM_H

#include <quicklog/settings.h>

G_BEGIN_DECLS

/* Any bytes, with no terminator. */
typedef struct {
    const char *bytes;
    gsize length;
} QlText;

/* The fields of RFC 5424. Callers fill it, so it will never grow. An absent field is empty or "-",
 * except that `text` is absent only when it is empty. */
typedef struct {
    guint priority; /* 8 times the facility, plus the severity */
    gint64 time;    /* microseconds since 1970 UTC */
    QlText host, program, process, id;
    QlText data; /* the structured data, as it would be sent */
    QlText text; /* with no byte order mark before it */
} QlMessage;

typedef enum {
    QL_FIELD_PRIORITY = 1 << 0,
    QL_FIELD_TIME = 1 << 1,
    QL_FIELD_HOST = 1 << 2,
    QL_FIELD_PROGRAM = 1 << 3,
    QL_FIELD_PROCESS = 1 << 4,
    QL_FIELD_ID = 1 << 5,
    QL_FIELD_DATA = 1 << 6, /* it is now empty, since it has moved into the text */
    QL_FIELD_TEXT = 1 << 7,
} QlField;

/* A message to send, exactly as it is given here. Its absent header fields are "-". */
typedef struct {
    QlMessage message;
    /* A control message is a new one, with no structured data, and the rest of this is zero. The
     * daemon must add nothing to it, not even a sequenceId. */
    gboolean is_control;
    guint changed; /* the QlFields in which it differs from what was given */
    /* To be added to its structured data: [ELEMENT SEAL_NAME="SEAL" part="PART"]. The element may
     * be there already. `part` is NULL unless the message was split. None needs escaping. `seal` is
     * NULL if there is nothing to add, as when a message has all the seals that it may have. */
    const char *element, *seal_name, *seal, *part;
} QlOutgoing;

/* Appends all of its structured data, with the seal, or "-". */
QL_API void ql_outgoing_format_data(const QlOutgoing *outgoing, GString *out);

/* Appends all of it as a line of RFC 5424, in UTC, as a collector would write it. */
QL_API void ql_outgoing_format_line(const QlOutgoing *outgoing, GString *out);

/* Holds what one call below gave, until the next call with it. It may point into that call's
 * message. */
typedef struct QlOutbox QlOutbox;
QL_API QlOutbox *ql_outbox_new(void);
QL_API const QlOutgoing *ql_outbox_get(const QlOutbox *outbox, guint index);
QL_API void ql_outbox_free(QlOutbox *outbox);

/* One series of messages that all go to the same collectors. */
typedef struct QlStream QlStream;

/* A name is 1 to 64 of A-Z a-z 0-9 . _ - and #. Touches no state. */
QL_API QL_CHECKED gboolean ql_stream_check(const char *name, const QlSettings *settings,
                                           GError **error);
/* Returns this process's one stream of that name, with a new reference, and gives it these
 * settings: the mode, metronome, checkpoint interval, enterprise number and message size. Another
 * process that has it gives QL_ERROR_BUSY. It seals nothing yet and starts no thread, but must come
 * after any fork. It uses the calls given to ql_writer_set_privileges(). */
QL_API QlStream *ql_stream_open(const char *state_dir, const char *name, const QlSettings *settings,
                                GError **error);
/* Drops a reference. The last one closes the chain, and the next start sends that record. */
QL_API void ql_stream_close(QlStream *stream);

/* These three fill the outbox and return how many messages it holds. Send them in that order. */

/* Control messages come first, if any are due, and then the message: always at least one, and
 * several if it was too long. With `is_local`, as for /dev/log, it cannot have been tagged yet, so
 * a seal in it is moved into its text. A message is never dropped: if the state cannot be written
 * it is marked as unsealed. */
QL_API guint ql_stream_tag(QlStream *stream, const QlMessage *message, gboolean is_local,
                           QlOutbox *outbox);
/* Call it as soon as messages can be sent, and then every second. */
QL_API guint ql_stream_tick(QlStream *stream, QlOutbox *outbox);
/* Closes the chain now, so that a daemon that stops can still send the record. Ticks then do
 * nothing, until another message opens a new chain. */
QL_API guint ql_stream_stop(QlStream *stream, QlOutbox *outbox);

/* The next message for the operator, or NULL. Poll it, and g_free() the result. */
QL_API char *ql_stream_take_problem(QlStream *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlOutbox, ql_outbox_free)

G_END_DECLS

#endif
