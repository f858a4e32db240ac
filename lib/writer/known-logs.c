#include "writer/known-logs.h"

#include "format/entry.h"
#include "format/names.h"
#include "state/slot.h"
#include "writer/logfile.h"

/* A collector may have thousands of logs with one file name, and each costs a path lookup. */
#define MOST_NAMESAKES 16

struct QlKnownLogs {
    const QlDir *dir;
    GMutex mutex;
    GHashTable *last_chains; /* log to QlId */
    QlCatalog *catalog;
    guint64 volume, offset; /* how far the ledger has been read */
    bool has_gap;
};

QlKnownLogs *ql_known_logs_new(const QlDir *dir)
{
    QlKnownLogs *known = g_new0(QlKnownLogs, 1);
    known->dir = dir;
    known->last_chains = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    known->catalog = ql_catalog_new();
    known->volume = 1;
    g_mutex_init(&known->mutex);
    return known;
}

void ql_known_logs_free(QlKnownLogs *known)
{
    g_hash_table_unref(known->last_chains);
    ql_catalog_free(known->catalog);
    g_mutex_clear(&known->mutex);
    g_free(known);
}

static void take_line(QlKnownLogs *known, QlSpan line)
{
    QlRecord record;
    if (!ql_span_starts(line, QL_CONTROL_PREFIX "open ") || !ql_record_parse(line, &record))
        return;
    g_hash_table_replace(known->last_chains, g_strdup(record.log),
                         g_memdup2(&record.chain, sizeof record.chain));
    ql_catalog_add(known->catalog, record.log);
}

/* A last line with no LF may still be in the making, so it is read again next time. */
static bool read_volume(QlKnownLogs *known)
{
    int fd = ql_dir_file(known->dir, QL_DIR_LEDGER, ql_volume_name(known->volume).text, O_RDONLY);
    if (fd < 0)
        return errno == ENOENT;
    g_autoptr(QlReader) reader = ql_reader_new(fd);
    ql_reader_seek(reader, known->offset);
    for (QlSpan line; (line = ql_reader_line(reader, QL_CONTROL_MAX)).length > 0;)
        if (ql_ends_line(line)) {
            take_line(known, line);
            known->offset = ql_reader_offset(reader);
        }
    return ql_reader_error(reader) == 0;
}

static bool has_volume(const QlKnownLogs *known, guint64 volume)
{
    g_auto(QlFd) fd = ql_dir_file(known->dir, QL_DIR_LEDGER, ql_volume_name(volume).text, O_RDONLY);
    return fd >= 0 || errno != ENOENT;
}

/* Returns whether it has read all. A volume is complete once the next one is there. */
static bool catch_up(QlKnownLogs *known)
{
    for (;; known->volume++, known->offset = 0) {
        bool is_last = !has_volume(known, known->volume + 1);
        bool is_read = read_volume(known);
        if (is_last || (!is_read && (errno == EMFILE || errno == ENFILE || errno == EACCES)))
            return is_read && !known->has_gap;
        known->has_gap |= !is_read;
    }
}

bool ql_known_logs_last_chain(QlKnownLogs *known, const char *log, QlId *chain)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&known->mutex);
    bool is_whole = catch_up(known);
    const QlId *last = g_hash_table_lookup(known->last_chains, log);
    *chain = last ? *last : (QlId){0};
    return is_whole;
}

bool ql_known_logs_is_another(QlKnownLogs *known, const char *log, const char *file)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&known->mutex);
    catch_up(known);
    g_autofree char *dir = g_path_get_dirname(log);
    const char *owner = ql_catalog_log_in(known->catalog, dir, file);
    return owner && strlen(owner) > strlen(log);
}

static bool leads_to(const char *log, const char *name)
{
    g_autofree char *present = ql_logfile_name(log);
    return g_str_equal(ql_name_base(log), ql_name_base(name)) && g_str_equal(present, name);
}

/* Tries the path as it would have resolved before each of its directories became a link. */
static char *find_along(const QlKnownLogs *known, const char *path, const char *name)
{
    QL_PRIVILEGED_SCOPE;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (g_str_equal(absolute, name))
        return NULL;
    for (const char *slash = absolute; slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *start = g_strndup(absolute, (gsize)(slash - absolute) + 1);
        g_autofree char *real = ql_file_canonical(start);
        g_autofree char *log = g_build_filename(real, slash, NULL);
        if (g_hash_table_contains(known->last_chains, log) && leads_to(log, name))
            return g_steal_pointer(&log);
    }
    return NULL;
}

/* For a path that names the new place itself. */
static char *find_namesake(const QlKnownLogs *known, const char *name)
{
    const GPtrArray *logs = ql_catalog_logs_like(known->catalog, ql_name_base(name));
    for (guint i = 1; logs && i <= MIN(logs->len, MOST_NAMESAKES); i++)
        if (leads_to(logs->pdata[logs->len - i], name))
            return g_strdup(logs->pdata[logs->len - i]);
    return NULL;
}

char *ql_known_logs_name(QlKnownLogs *known, const char *path)
{
    g_autofree char *name = ql_logfile_name(path);
    g_auto(QlFd) slot = ql_dir_file(known->dir, QL_DIR_LOGS, ql_slot_name(name).text, O_RDONLY);
    if (slot >= 0)
        return g_steal_pointer(&name);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&known->mutex);
    catch_up(known);
    if (g_hash_table_contains(known->last_chains, name))
        return g_steal_pointer(&name);
    char *earlier = find_along(known, path, name);
    earlier = earlier ? earlier : find_namesake(known, name);
    return earlier ? earlier : g_steal_pointer(&name);
}
