/* Writing. All calls are thread-safe, except that a QlBatch serves one thread at a time. */
#ifndef QUICKLOG_WRITER_H
#define QUICKLOG_WRITER_H

#include <quicklog/settings.h>

G_BEGIN_DECLS

typedef struct QlWriter QlWriter;
typedef struct QlOutput QlOutput;
typedef struct QlBatch QlBatch;

/* For a daemon that runs with its capabilities switched off. `raise` is called on the acting thread
 * before files are opened, and `lower` afterwards with its result. Set once, before any writer. */
QL_API void ql_writer_set_privileges(gpointer (*raise)(void), void (*lower)(gpointer saved));

/* Starts a thread that takes no signals, since those are the daemon's. */
QL_API GThread *ql_thread_start(const char *name, GThreadFunc run, gpointer data, GError **error);

/* Returns this process's one writer for the directory, with a new reference. The first call checks
 * the state, finishes what a killed writer left, and starts threads that beat, sync and retry,
 * so it must come after any fork. On sound state it writes nothing. */
QL_API QlWriter *ql_writer_open(const char *state_dir, GError **error);
/* Says that this process is a log daemon, before it makes an output. Its beats then tell the
 * auditor to expect more of them, unless no output has a metronome. */
QL_API void ql_writer_set_daemon(QlWriter *writer);
/* Drops a reference. The last one closes every chain, and fails if any text did not reach its log.
 * Free the writer's outputs and batches first. Tickets not yet taken go to `release`, if given. */
QL_API gboolean ql_writer_close(QlWriter *writer, GDestroyNotify release, GError **error);
/* Follows a rotation now: open logs whose name has passed to another file, or to none, move on. */
QL_API void ql_writer_reopen(QlWriter *writer);
/* The next message for the operator, or NULL. Poll it, and g_free() the result. */
QL_API char *ql_writer_take_problem(QlWriter *writer);
/* The next ticket whose message has stopped waiting, or NULL. Poll it. */
QL_API gpointer ql_writer_take_ticket(QlWriter *writer);

/* As ql_settings_check(), and also fails on what this installation cannot do: a public one has no
 * MAC, and no cipher unless it has a reading key; any other has no signature or sign-delay. */
QL_API QL_CHECKED gboolean ql_writer_check(const QlWriter *writer, const QlSettings *settings,
                                           GError **error);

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
QL_API QL_CHECKED_IF_STRICT QlWriteResult ql_output_write(QlOutput *output, QlBatch *batch,
                                                          const char *path, const char *text,
                                                          gsize length, gpointer ticket);

typedef enum {
    QL_COUNT_SEALED, /* messages, since ql_output_new() */
    QL_COUNT_DROPPED,
    QL_COUNT_WAITING, /* now */
    QL_COUNT_HELD,    /* those of the waiting whose tickets have not come back */
} QlCount;
QL_API guint64 ql_output_count(const QlOutput *output, QlCount count);

/* The logs that one thread has sealed to since its last flush, which gives each a single write. */
QL_API QlBatch *ql_batch_new(void);
QL_API void ql_batch_flush(QlBatch *batch);
/* Flushes first. */
QL_API void ql_batch_free(QlBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlBatch, ql_batch_free)

G_END_DECLS

#endif
