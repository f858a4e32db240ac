/* Feeds one QlOutput from the daemon's threads, so that a log gets one write for each batch that a
 * source reads, and holds back the acknowledgement of a message that has to wait. */
#ifndef QUICKLOG_BATCHES_H
#define QUICKLOG_BATCHES_H

#include <quicklog.h>

#include <logpipe.h>

typedef struct QlBatches QlBatches;

/* These two need the worker threads to be idle, as they are during init and deinit. */
QlBatches *ql_batches_new(QlOutput *output);
void ql_batches_free(QlBatches *batches);

/* Seals `line` on the calling thread. The caller keeps its reference and its ack of `msg`. */
void ql_batches_write(QlBatches *batches, const char *path, const GString *line, LogMessage *msg,
                      const LogPathOptions *path_options);

/* The two ends of a ticket: its message is sealed, or the writer closed before that. */
void ql_ticket_acknowledge(gpointer ticket);
void ql_ticket_abort(gpointer ticket);

#endif
