/* Gives the parsers their turns on the main thread, at moments when they can send messages of their
 * own: every pipe after them is initialised then. */
#ifndef QUICKLOG_TICKER_H
#define QUICKLOG_TICKER_H

#include <logpipe.h>

typedef struct {
    /* Comes as soon as a configuration runs, and then every second. */
    void (*tick)(LogPipe *pipe);
    /* Comes at a clean stop, when the sources have delivered their last message and the
     * destinations have yet to flush. */
    void (*finish)(LogPipe *pipe);
} QlTurns;

/* For a pipe's init(), and for its deinit() and free_fn(). */
void ql_ticker_add(LogPipe *pipe, const QlTurns *turns);
void ql_ticker_remove(LogPipe *pipe);

/* The pipes that were added with these turns, oldest first. g_ptr_array_unref() it. */
GPtrArray *ql_ticker_pipes(const QlTurns *turns);

#endif
