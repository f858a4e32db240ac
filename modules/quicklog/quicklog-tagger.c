/* The stream is held from the first init() until the parser is freed, so that its chain stays open
 * through a reload, as the destination's do. */
#include "quicklog-tagger.h"

#include "quicklog-daemon.h"
#include "quicklog-tagging.h"
#include "quicklog-ticker.h"

typedef struct {
    LogParser super;
    QlTaggerOptions *options; /* a GRcBox, shared with its clones */
    char *stream_name;
    QlTagging tagging;
} Tagger;

static gboolean process(LogParser *parser, LogMessage **msg, const LogPathOptions *path_options,
                        const char *input G_GNUC_UNUSED, gsize length G_GNUC_UNUSED)
{
    Tagger *self = (Tagger *)parser;

    if (!self->tagging.stream) /* A threaded source, under --check-startup. */
        return FALSE;
    ql_tagging_tag(&self->tagging, msg, path_options);
    return TRUE;
}

static void tick(LogPipe *pipe)
{
    ql_tagging_send(&((Tagger *)pipe)->tagging, ql_stream_tick);
}

static void finish(LogPipe *pipe)
{
    ql_tagging_send(&((Tagger *)pipe)->tagging, ql_stream_stop);
}

static const QlTickerCallbacks callbacks = {.tick = tick, .finish = finish};

static gboolean has_stream(gconstpointer tagger, gconstpointer name)
{
    return g_str_equal(((const Tagger *)tagger)->stream_name, name);
}

/* Paths can go to different collectors, each of which must get a whole stream. Pipes are
 * initialised in the order of the configuration, so each gets the same name at every start. */
static char *unused_name(const char *wanted)
{
    g_autoptr(GPtrArray) others = ql_ticker_pipes(&callbacks);
    char *name = g_strdup(wanted);

    for (guint n = 2; g_ptr_array_find_with_equal_func(others, name, has_stream, NULL); n++) {
        g_free(name);
        name = g_strdup_printf("%s#%u", wanted, n);
    }
    return name;
}

/* After a failed reload it opens the stream again, which puts back its own settings. */
static gboolean init(LogPipe *pipe)
{
    Tagger *self = (Tagger *)pipe;
    const QlTaggerOptions *options = self->options;
    g_autoptr(GError) error = NULL;

    g_free(self->stream_name);
    self->stream_name = unused_name(options->name);
    ql_daemon_lend_privileges();
    QlStream *stream =
        ql_stream_open(options->state_dir, self->stream_name, options->settings, &error);
    if (!stream && !ql_daemon_can_do_without(error))
        return ql_daemon_refuse(pipe, "quicklog", error);
    g_clear_pointer(&self->tagging.stream, ql_stream_close);
    self->tagging.stream = stream;
    ql_ticker_add(pipe, &callbacks);
    return log_parser_init_method(pipe);
}

static void clear_options(gpointer box)
{
    QlTaggerOptions *options = box;

    g_free(options->state_dir);
    g_free(options->name);
    ql_settings_free(options->settings);
}

static void destroy(LogPipe *pipe)
{
    Tagger *self = (Tagger *)pipe;

    ql_ticker_remove(pipe);
    g_clear_pointer(&self->tagging.stream, ql_stream_close);
    g_free(self->stream_name);
    g_rc_box_release_full(self->options, clear_options);
    log_parser_free_method(pipe);
}

static LogPipe *tagger_new(GlobalConfig *cfg, QlTaggerOptions *options);

static LogPipe *duplicate(LogPipe *pipe)
{
    return tagger_new(log_pipe_get_config(pipe), g_rc_box_acquire(((Tagger *)pipe)->options));
}

static LogPipe *tagger_new(GlobalConfig *cfg, QlTaggerOptions *options)
{
    Tagger *self = g_new0(Tagger, 1);
    LogPipe *pipe = &self->super.super;

    ql_ticker_init_parser(&self->super, cfg, init, duplicate, destroy);
    self->super.process = process;
    self->options = options;
    ql_tagging_init(&self->tagging, pipe);
    return pipe;
}

LogPipe *ql_tagger_new(GlobalConfig *cfg, QlTaggerOptions **options)
{
    *options = g_rc_box_new0(QlTaggerOptions);
    (*options)->state_dir = g_strdup(QL_DEFAULT_STATE_DIR);
    (*options)->name = g_strdup("default");
    (*options)->settings = ql_settings_new();
    return tagger_new(cfg, *options);
}
