/* Calls the parsers on the main thread, at moments when they can send messages of their
 * own: every pipe after them is initialised then. */
#ifndef QUICKLOG_TICKER_H
#define QUICKLOG_TICKER_H

#include <parser/parser-expr.h>

typedef struct {
    /* Comes as soon as a configuration runs, and then every second. */
    void (*tick)(LogPipe *pipe);
    /* Comes at a clean stop, when the sources have delivered their last message and the
     * destinations have yet to flush. */
    void (*finish)(LogPipe *pipe);
} QlTickerCallbacks;

/* Makes it a parser with these methods, and with a deinit() that ends those calls. */
void ql_ticker_init_parser(LogParser *parser, GlobalConfig *cfg, gboolean (*init)(LogPipe *),
                           LogPipe *(*clone)(LogPipe *), void (*free_fn)(LogPipe *));

/* For its init(), and for its free_fn(). */
void ql_ticker_add(LogPipe *pipe, const QlTickerCallbacks *callbacks);
void ql_ticker_remove(LogPipe *pipe);

/* The pipes that were added with these callbacks, oldest first. g_ptr_array_unref() it. */
GPtrArray *ql_ticker_pipes(const QlTickerCallbacks *callbacks);

#endif
