/* The streams that this process has open. */
#include "stream/stream.h"

#include "stream/journal.h"

static GMutex registry_mutex;
static GSList *registry;

gboolean ql_stream_check(const char *name, const QlSettings *settings, GError **error)
{
    if (!ql_stream_name_is_valid(name))
        return ql_fail(error, QL_ERROR_USAGE,
                       "'%s' cannot name a stream; use 1 to %d letters, digits, dots, hyphens and "
                       "underscores",
                       name, QL_STREAM_NAME_MAX);
    if (ql_settings_get(settings, QL_SET_MAC) != QL_MAC_XMAC ||
        ql_settings_get(settings, QL_SET_CIPHER) != QL_CIPHER_NONE)
        return ql_fail(error, QL_ERROR_USAGE,
                       "a stream is always sealed with XMAC and not encrypted; remove that "
                       "setting, and protect the connection with TLS");
    return ql_settings_get(settings, QL_SET_METRONOME) > 0 ||
           ql_fail(error, QL_ERROR_USAGE,
                   "a stream's metronome must be 1 or more, since only its beats show that the end "
                   "has not been cut off");
}

static void free_stream(QlStream *stream)
{
    ql_cursor_close(&stream->cursor);
    ql_fd_clear(&stream->writers_lock);
    g_clear_pointer(&stream->dir, ql_dir_free);
    g_queue_clear_full(&stream->problems, g_free);
    g_string_free(stream->open_record, TRUE);
    g_mutex_clear(&stream->mutex);
    g_free(stream->name);
    g_free(stream->host);
    g_free(stream);
}

static bool read_host(QlStream *stream, GError **error)
{
    g_autoptr(QlJournal) journal = ql_journal_open(stream->dir, error);
    if (!journal)
        return false;
    stream->host = g_strdup(journal->key->host);
    stream->shape = (QlShape){stream->host, strlen(stream->host)};
    return true;
}

/* Takes the directory. */
static QlStream *new_stream(QlDir *dir, const char *name, GError **error)
{
    ql_xmac_select();
    QlStream *stream = g_new(QlStream, 1);
    *stream = (QlStream){.dir = dir,
                         .name = g_strdup(name),
                         .writers_lock = ql_dir_join_writers(dir, error),
                         .cursor.fd = -1,
                         .open_record = g_string_new(NULL),
                         .why = "recovered"};
    g_mutex_init(&stream->mutex);
    if (stream->writers_lock >= 0 && read_host(stream, error) &&
        ql_cursor_open(&stream->cursor, dir, name, error)) {
        registry = g_slist_prepend(registry, stream);
        return stream;
    }
    free_stream(stream);
    return NULL;
}

static QlStream *find_stream(const QlDir *dir, const char *name)
{
    for (GSList *link = registry; link; link = link->next) {
        QlStream *stream = link->data;
        if (g_str_equal(stream->dir->path, dir->path) && g_str_equal(stream->name, name))
            return stream;
    }
    return NULL;
}

static void configure(QlStream *stream, const QlSettings *settings)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->mutex);
    stream->wanted_mode = (QlMode)ql_settings_get(settings, QL_SET_MODE);
    stream->wanted_metronome = ql_settings_get(settings, QL_SET_METRONOME);
    stream->checkpoint_every = ql_settings_get(settings, QL_SET_CHECKPOINT_EVERY);
    stream->shape.size = (size_t)ql_settings_get(settings, QL_SET_MESSAGE_SIZE);
    g_snprintf(stream->shape.element, sizeof stream->shape.element,
               QL_ELEMENT_PREFIX "%" G_GINT64_FORMAT, ql_settings_get(settings, QL_SET_ENTERPRISE));
    stream->shape.element_length = strlen(stream->shape.element);
    stream->is_stopped = false;
}

QlStream *ql_stream_open(const char *state_dir, const char *name, const QlSettings *settings,
                         GError **error)
{
    QL_PRIVILEGED_SCOPE;
    g_autoptr(QlDir) dir =
        ql_stream_check(name, settings, error) ? ql_dir_open(state_dir, error) : NULL;
    if (!dir)
        return NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_mutex);
    QlStream *stream = find_stream(dir, name);
    if (!stream && !(stream = new_stream(g_steal_pointer(&dir), name, error)))
        return NULL;
    stream->references++;
    configure(stream, settings);
    return stream;
}

void ql_stream_close(QlStream *stream)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_mutex);
    if (--stream->references > 0)
        return;
    registry = g_slist_remove(registry, stream);
    ql_stream_end_chain(stream, NULL);
    free_stream(stream);
}

char *ql_stream_take_problem(QlStream *stream)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->mutex);
    return g_queue_pop_head(&stream->problems);
}
