/* A plain driver that seals in queue(). A threaded one would keep unsealed messages in its queue,
 * where an intruder can still change them (the QuickLog paper's race attack).
 *
 * A reload stops the old destination, starts the new one, and only then frees the old one, or else
 * starts it again. Holding the writer until then keeps its chains open throughout. */
#include "quicklog-destination.h"

#include "quicklog-batches.h"
#include "quicklog-daemon.h"
#include "quicklog-line-format.h"
#include "quicklog-writers.h"

#include <mainloop.h>
#include <scratch-buffers.h>

typedef struct {
    LogDestDriver super;
    QlOptions options;
    QlLineFormat *format;
    QlWriter *writer;
    /* Only between start() and stop(). */
    QlOutput *output;
    QlBatches *batches;
    QlCounters *counters;
} Destination;

static void queue(LogPipe *pipe, LogMessage *msg, const LogPathOptions *path_options)
{
    Destination *self = (Destination *)pipe;
    ScratchBuffersMarker marker;
    GString *line = scratch_buffers_alloc_and_mark(&marker);

    ql_line_format_apply(self->format, msg, line);
    if (line->len) {
        const char *path =
            ql_log_path_expand(self->options.path, msg, &self->options.writer.template_options);
        ql_batches_write(self->batches, path, line, msg, path_options);
    }
    scratch_buffers_reclaim_marked(marker);
    log_dest_driver_queue_method(pipe, msg, path_options);
}

static gboolean prepare(Destination *self, GError **error)
{
    if (self->writer)
        return TRUE;
    if (!ql_options_resolve(&self->options, &self->super, error))
        return FALSE;
    self->writer = ql_writers_open(self->options.state_dir, error);
    if (self->writer && !ql_writer_check(self->writer, self->options.settings, error))
        g_clear_pointer(&self->writer, ql_writers_close);
    return self->writer != NULL;
}

static void start(Destination *self)
{
    self->output = ql_output_new(self->writer, self->options.settings);
    self->batches = ql_batches_new(self->output);
    self->counters =
        ql_counters_new(self->output, self->super.super.id, ql_log_path_text(self->options.path));
    ql_writers_watch(self->counters);
}

static void stop(Destination *self)
{
    ql_writers_unwatch(self->counters);
    g_clear_pointer(&self->batches, ql_batches_free);
    g_clear_pointer(&self->counters, ql_counters_free);
    g_clear_pointer(&self->output, ql_output_free);
}

static gboolean init(LogPipe *pipe)
{
    Destination *self = (Destination *)pipe;
    g_autoptr(GError) error = NULL;

    if (!prepare(self, &error))
        return ql_daemon_refuse(pipe, "quicklog", error);
    if (!log_dest_driver_init_method(pipe))
        return FALSE;
    start(self);
    return TRUE;
}

static gboolean deinit(LogPipe *pipe)
{
    Destination *self = (Destination *)pipe;

    stop(self);
    /* Now, because the tickets that come back refer to sources of this configuration. */
    if (main_loop_is_terminating(main_loop_get_instance()))
        g_clear_pointer(&self->writer, ql_writers_close);
    return log_dest_driver_deinit_method(pipe);
}

/* A failed start, and --check-startup, get here without a deinit. */
static void destroy(LogPipe *pipe)
{
    Destination *self = (Destination *)pipe;

    stop(self);
    g_clear_pointer(&self->writer, ql_writers_close);
    ql_line_format_free(self->format);
    ql_options_clear(&self->options);
    log_dest_driver_free(pipe);
}

LogDriver *ql_destination_new(GlobalConfig *cfg, QlOptions **options)
{
    Destination *self = g_new0(Destination, 1);
    LogPipe *pipe = &self->super.super.super;

    log_dest_driver_init_instance(&self->super, cfg);
    pipe->init = init;
    pipe->deinit = deinit;
    pipe->queue = queue;
    pipe->free_fn = destroy;
    ql_options_init(&self->options);
    self->format = ql_line_format_new(&self->options.writer, cfg);
    *options = &self->options;
    return &self->super.super;
}
