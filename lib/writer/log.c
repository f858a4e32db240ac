#include "writer/log.h"

#include "format/entry.h"
#include "writer/cpu-hints.h"
#include "writer/logfile.h"
#include "writer/sign-thread.h"

/* A try costs little, and a healed disk should not wait for the whole retry interval. */
#define MOST_RETRY_SECONDS 2
#define REPORT_SECONDS 60
/* A few microseconds in all, which is less than it costs to sleep and be woken. */
#define MOST_TRIES 24
#define PAUSES_PER_TRY 8

QlLog *ql_log_new(QlStore *store, const char *name, QlOutput *owner)
{
    QlLog *log = g_atomic_rc_box_new0(QlLog);
    log->store = store;
    log->name = g_strdup(name);
    log->owner = g_atomic_rc_box_acquire(owner);
    log->settings = owner->settings;
    log->used_tick = store->tick;
    g_mutex_init(&log->mutex);
    return log;
}

QlLog *ql_log_ref(QlLog *log)
{
    return g_atomic_rc_box_acquire(log);
}

static void clear_log(gpointer data)
{
    QlLog *log = data;
    g_clear_pointer(&log->chain, ql_chain_free);
    g_atomic_rc_box_release(log->owner);
    g_mutex_clear(&log->mutex);
    g_free(log->failure);
    g_free(log->name);
}

void ql_log_unref(QlLog *log)
{
    g_atomic_rc_box_release_full(log, clear_log);
}

/* The holder is most often sealing one line, and will be done sooner than a sleep could begin. */
void ql_log_contend(QlLog *log)
{
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        for (unsigned pauses = 0; pauses < PAUSES_PER_TRY; pauses++)
            ql_cpu_pause();
        if (g_mutex_trylock(&log->mutex))
            return;
    }
    g_mutex_lock(&log->mutex);
}

/* Stores only what changes, since any store takes the cache line from the other cores. */
void ql_log_mark_dirty(QlLog *log)
{
    guint64 tick = atomic_load_explicit(&log->store->tick, memory_order_relaxed);
    if (log->used_tick != tick)
        log->used_tick = tick;
    if (!log->dirty_tick)
        log->dirty_tick = tick + 1;
}

static void pass_to(QlLog *log, QlOutput *output)
{
    g_atomic_rc_box_release(log->owner);
    log->owner = g_atomic_rc_box_acquire(output);
    log->settings = output->settings;
    if (log->chain)
        ql_chain_review(log->chain);
}

/* What a destination wants encrypted is never written in the clear. */
static void choose_owner(QlLog *log, QlOutput *output)
{
    const QlSettings *ours = &log->settings;
    const QlSettings *theirs = &output->settings;
    if (log->owner->retired) {
        pass_to(log, output);
    } else if (!ours->scheme.cipher != !theirs->scheme.cipher) {
        if (!log->warned)
            ql_store_report(log->store,
                            "two destinations write %s and only one encrypts, so its settings "
                            "are used; give each a log of its own",
                            log->name);
        log->warned = true;
        if (theirs->scheme.cipher)
            pass_to(log, output);
    } else if (!log->warned && (ours->value[QL_SET_MODE] != theirs->value[QL_SET_MODE] ||
                                ours->value[QL_SET_LAYOUT] != theirs->value[QL_SET_LAYOUT] ||
                                !ql_scheme_equal(ours->scheme, theirs->scheme))) {
        log->warned = true;
        ql_store_report(
            log->store,
            "two destinations write %s in different modes or layouts, or with different "
            "algorithms, and the first one's are used; give each a log of its own",
            log->name);
    }
}

static bool take_slot(QlLog *log, GError **error)
{
    g_autofree char *place = ql_logfile_name(log->name);
    if (ql_path_is_within(place, log->store->dir->path))
        return ql_fail(error, QL_ERROR_USAGE, "%s is in the state directory; keep logs elsewhere",
                       log->name);
    /* A path that cannot be opened leaves no slot behind. */
    struct stat status;
    g_auto(QlFd) fd = ql_logfile_open(log->name, &log->settings, &status, error);
    if (fd >= 0)
        log->chain = ql_chain_new(log->store, log->name, &log->settings, error);
    return log->chain != NULL;
}

bool ql_log_open(QlLog *log, QlOutput *output, GError **error)
{
    if (log->owner != output)
        choose_owner(log, output);
    ql_log_mark_dirty(log);
    return (log->chain || take_slot(log, error)) && ql_chain_start(log->chain, error) &&
           ql_chain_flush(log->chain, error);
}

/* Shortens `text` by each line that is sealed. An empty text is one empty line. */
static bool seal_lines(QlLog *log, QlSpan *text, GError **error)
{
    if (!log->chain && !take_slot(log, error))
        return false;
    ql_log_mark_dirty(log);
    do {
        /* Short enough to be an entry with an escape and an LF. */
        size_t most = QL_ENTRY_MAX - (ql_span_starts(*text, QL_RESERVED_PREFIX) &&
                                              log->settings.value[QL_SET_LAYOUT] == QL_LAYOUT_INLINE
                                          ? QL_ESCAPE_SIZE
                                          : 0);
        QlSpan line = ql_first_line(ql_span(text->data, MIN(text->length, most)));
        bool is_ended = ql_ends_line(line);
        size_t length = is_ended ? line.length - 1 : MIN(line.length, most - 1);
        line.length = length;
        if (!(log->settings.scheme.cipher ? ql_chain_seal_encrypted(log->chain, line, error)
                                          : ql_chain_seal(log->chain, line, error)))
            return false;
        if (log->settings.scheme.signature)
            ql_sign_thread_watch(log);
        *text = ql_span_from(*text, length + is_ended);
    } while (text->length > 0);
    return true;
}

QlWriteResult ql_log_write(QlLog *log, QlOutput *output, QlSpan text, gpointer ticket)
{
    ql_cpu_prefetch(&output->counts[QL_COUNT_SEALED], 1);
    if (log->owner != output)
        choose_owner(log, output);
    if (!log->failure) {
        GError *error = NULL;
        if (seal_lines(log, &text, &error)) {
            atomic_fetch_add_explicit(&output->counts[QL_COUNT_SEALED], 1, memory_order_relaxed);
            return QL_WRITE_SEALED;
        }
        ql_log_fail(log, error);
    }
    return ql_backlog_add(log, output, text, ticket);
}

void ql_log_flush(QlLog *log)
{
    GError *error = NULL;
    if (log->chain && !log->failure && !ql_chain_flush(log->chain, &error))
        ql_log_fail(log, error);
}

static bool has_bad_path(const QlLog *log, const GError *error)
{
    bool failed_to_open = !log->chain || !ql_chain_is_open(log->chain);
    return error->code == QL_ERROR_USAGE || (error->code == QL_ERROR_IO && failed_to_open &&
                                             ql_logfile_is_misnamed(log->name, &log->settings));
}

void ql_log_fail(QlLog *log, GError *error)
{
    bool was_skipped = log->skipped;
    log->skipped = log->settings.value[QL_SET_SKIP_BAD_PATHS] && has_bad_path(log, error);
    if (log->skipped && !was_skipped)
        ql_backlog_release_tickets(log);
    guint64 tick = log->store->tick;
    guint64 most = (guint64)MIN(log->settings.value[QL_SET_RETRY_INTERVAL], MOST_RETRY_SECONDS) *
                   QL_TICKS_PER_SECOND;
    log->retry_delay = log->failure ? MIN(2 * log->retry_delay, most) : 1;
    log->retry_tick = tick + log->retry_delay;
    if (!log->failure)
        log->store->failing_logs++;
    if (tick >= log->report_tick) {
        ql_store_report(log->store, "%s; messages wait until that is mended", error->message);
        log->report_tick = tick + REPORT_SECONDS * QL_TICKS_PER_SECOND;
    }
    g_free(log->failure);
    log->failure = g_strdup(error->message);
    g_error_free(error);
    if (log->chain) {
        log->chain->followed = false;
        ql_chain_release(log->chain);
    }
}

static bool flush_if_any(QlLog *log, GError **error)
{
    return !log->chain || ql_chain_flush(log->chain, error);
}

/* The log may have passed to another destination since the message came. */
static bool seal_waiting(QlLog *log, QlOutput *output, QlSpan *text, GError **error)
{
    if (output->settings.scheme.cipher && !log->settings.scheme.cipher)
        pass_to(log, output);
    return seal_lines(log, text, error);
}

void ql_log_retry(QlLog *log)
{
    GError *error = NULL;
    if (!flush_if_any(log, &error) || !ql_backlog_drain(log, seal_waiting, &error) ||
        !flush_if_any(log, &error)) {
        ql_log_fail(log, error);
        return;
    }
    g_clear_pointer(&log->failure, g_free);
    log->skipped = false;
    log->store->failing_logs--;
    ql_log_mark_dirty(log);
}
