/* The collectors that this process has open, and their events. */
#include "collector/collector.h"

#include "crypto/secret.h"

#include <sys/file.h>

/* Holds a byte while a collector runs, so that the next knows whether it stopped cleanly. */
#define LOCK_FILE ".lock"
#define LOCK_MILLISECONDS 500
#define MOST_EVENTS 100000
/* Saving takes about 20 microseconds a sender, during which no message is checked. */
#define SENDERS_PER_SECOND 1000
/* Of work on forged positions and volumes: about a tenth of each second. */
#define CREDIT_PER_TICK ((gint64)160 << 20)

static GMutex registry_mutex;
static GSList *registry;

void ql_event_free(QlEvent *event)
{
    g_free((char *)event->host);
    g_free((char *)event->stream);
    g_free((char *)event->message);
    g_free(event);
}

void ql_collector_tell(QlCollector *collector, const char *kind, const QlSender *sender,
                       const QlReceivedStream *stream, const char *format, ...)
{
    if (collector->events.length >= MOST_EVENTS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    QlEvent *event = g_new(QlEvent, 1);
    *event = (QlEvent){kind, sender ? g_strdup(sender->host->name) : NULL,
                       stream ? g_strdup(stream->name) : NULL, ql_text_printable(message)};
    g_queue_push_tail(&collector->events, event);
}

QlEvent *ql_collector_take_event(QlCollector *collector)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&collector->mutex);
    return g_queue_pop_head(&collector->events);
}

static void start_second(QlCollector *collector)
{
    QlPositionsShared *shared = &collector->senders->shared;
    shared->now = g_get_monotonic_time() / G_USEC_PER_SEC + 1;
    shared->credit = CREDIT_PER_TICK;
}

void ql_collector_tick(QlCollector *collector)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&collector->mutex);
    start_second(collector);
    ql_enrolled_update(collector);
    ql_held_expire(collector);
    GHashTableIter senders;
    g_hash_table_iter_init(&senders, collector->enrolled);
    for (QlSender *sender; g_hash_table_iter_next(&senders, NULL, (gpointer *)&sender);)
        if (sender)
            ql_upkeep_sender(collector, sender);
    gint64 now = collector->senders->shared.now;
    if (now - collector->saved_at >= g_hash_table_size(collector->enrolled) / SENDERS_PER_SECOND) {
        ql_enrolled_save(collector, false);
        collector->saved_at = now;
    }
    ql_secret_scrub();
}

static void free_collector(QlCollector *collector)
{
    g_queue_clear_full(&collector->events, (GDestroyNotify)ql_event_free);
    g_hash_table_unref(collector->enrolled);
    g_hash_table_unref(collector->held);
    ql_senders_free(collector->senders);
    ql_fd_clear(&collector->lock);
    ql_fd_clear(&collector->presence);
    ql_dir_free(collector->dir);
    g_mutex_clear(&collector->mutex);
    g_free(collector);
}

static bool take_lock(QlCollector *collector, GError **error)
{
    const QlDir *dir = collector->dir;
    if (ql_dir_make(dir, QL_DIR_SENDERS))
        collector->lock = ql_dir_file(dir, QL_DIR_SENDERS, LOCK_FILE, O_RDWR | O_CREAT);
    if (collector->lock >= 0 && !ql_lock_wait(collector->lock, LOCK_EX, LOCK_MILLISECONDS))
        return ql_fail(error, QL_ERROR_BUSY,
                       "another collector uses %s; give this one a state directory of its own",
                       dir->path);
    collector->was_killed = collector->lock >= 0 && lseek(collector->lock, 0, SEEK_END) > 0;
    return (collector->lock >= 0 && ftruncate(collector->lock, 1) == 0 &&
            fsync(collector->lock) == 0) ||
           ql_fail_errno(error, "cannot write in %s/" QL_DIR_SENDERS, dir->path);
}

/* Takes the directory. */
static QlCollector *new_collector(QlDir *dir, GError **error)
{
    ql_xmac_select();
    QlCollector *collector = g_new(QlCollector, 1);
    *collector =
        (QlCollector){.dir = dir,
                      .presence = ql_dir_join_writers(dir, error),
                      .lock = -1,
                      .senders = ql_senders_new(NULL, &ql_collector_calls, collector),
                      .held = ql_held_new(),
                      .enrolled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .listed_mtime = -1};
    g_mutex_init(&collector->mutex);
    if (collector->presence < 0 || !take_lock(collector, error)) {
        free_collector(collector);
        return NULL;
    }
    start_second(collector);
    ql_enrolled_update(collector);
    collector->was_killed = false;
    registry = g_slist_prepend(registry, collector);
    return collector;
}

static gint has_path(gconstpointer collector, gconstpointer path)
{
    return strcmp(((const QlCollector *)collector)->dir->path, path);
}

QlCollector *ql_collector_open(const char *state_dir, guint gap_timeout, guint max_silence,
                               GError **error)
{
    QL_PRIVILEGED_SCOPE;
    g_autoptr(QlDir) dir = ql_dir_open(state_dir, error);
    if (!dir)
        return NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_mutex);
    const GSList *link = g_slist_find_custom(registry, dir->path, has_path);
    QlCollector *collector = link ? link->data : new_collector(g_steal_pointer(&dir), error);
    if (!collector)
        return NULL;
    collector->references++;
    g_mutex_lock(&collector->mutex);
    collector->gap_timeout = gap_timeout;
    collector->max_silence = max_silence;
    g_mutex_unlock(&collector->mutex);
    return collector;
}

void ql_collector_close(QlCollector *collector)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_mutex);
    if (--collector->references > 0)
        return;
    registry = g_slist_remove(registry, collector);
    /* Should this fail, the next start is merely too cautious. */
    if (ql_enrolled_save(collector, true))
        (void)!ftruncate(collector->lock, 0);
    free_collector(collector);
}
