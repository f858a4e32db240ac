/* The senders that a collector has keys for. */
#include "collector/collector.h"
#include "collector/saved.h"
#include "crypto/secret.h"
#include "format/keytree.h"
#include "io/keystore.h"

#define NANOSECONDS INT64_C(1000000000)
/* A file is made before it is filled, and only the making changes its folder's time. */
#define SETTLING_SECONDS 3

static void take_up(QlCollector *collector, const char *name)
{
    gpointer known;
    bool was_tried = g_hash_table_lookup_extended(collector->enrolled, name, NULL, &known);
    if (name[0] == '.' || (was_tried && known))
        return;
    g_auto(QlFd) fd = ql_dir_file(collector->dir, QL_DIR_SENDERS, name, O_RDONLY);
    if (fd >= 0 && lseek(fd, 0, SEEK_END) == 0)
        return;
    QlSender *sender =
        fd >= 0 ? ql_saved_read(collector->senders, fd, collector->was_killed) : NULL;
    g_autofree char *own_name = sender ? ql_saved_name(sender) : NULL;
    if (sender && !g_str_equal(own_name, name))
        ql_sender_remove(g_steal_pointer(&sender));
    if (!sender && !was_tried)
        ql_collector_tell(collector, "error", NULL, NULL,
                          "%s/" QL_DIR_SENDERS
                          "/%s is damaged or unreadable, so that sender is not checked; "
                          "remove the file, and enrol the sender again",
                          collector->dir->path, name);
    g_hash_table_insert(collector->enrolled, g_strdup(name), sender);
}

static gboolean drop_if_gone(gpointer name, gpointer sender, gpointer present)
{
    bool is_gone = !g_hash_table_contains(present, name);
    if (is_gone && sender)
        ql_sender_remove(sender);
    return is_gone;
}

void ql_enrolled_update(QlCollector *collector)
{
    QL_PRIVILEGED_SCOPE;
    struct stat status;
    if (fstatat(collector->dir->fd, QL_DIR_SENDERS, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        ql_file_mtime(&status) == collector->listed_mtime)
        return;
    g_autoptr(GPtrArray) names = ql_file_list(collector->dir->fd, QL_DIR_SENDERS);
    if (!names)
        return;
    if (ABS(g_get_real_time() * 1000 - ql_file_mtime(&status)) > SETTLING_SECONDS * NANOSECONDS)
        collector->listed_mtime = ql_file_mtime(&status);
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->len; i++) {
        g_hash_table_add(present, names->pdata[i]);
        take_up(collector, names->pdata[i]);
    }
    g_hash_table_foreach_remove(collector->enrolled, drop_if_gone, present);
}

static bool save(const QlDir *dir, const char *name, const QlSender *sender)
{
    g_auto(QlFd) fd = ql_dir_file(dir, QL_DIR_SENDERS, name, O_WRONLY);
    if (fd < 0)
        return errno == ENOENT;
    return ql_saved_write(sender, fd);
}

bool ql_enrolled_save(QlCollector *collector, bool durably)
{
    int failure = 0;
    GHashTableIter senders;
    g_hash_table_iter_init(&senders, collector->enrolled);
    const char *name;
    for (QlSender *sender;
         g_hash_table_iter_next(&senders, (gpointer *)&name, (gpointer *)&sender);) {
        if (sender && sender->is_changed && save(collector->dir, name, sender))
            sender->is_changed = false;
        else if (sender && sender->is_changed)
            failure = errno;
    }
    if (durably && syncfs(collector->lock) != 0)
        failure = errno;
    if (failure && !collector->is_failing)
        ql_collector_tell(collector, "error", NULL, NULL,
                          "cannot save the keys in %s/" QL_DIR_SENDERS
                          ": %s; until that is mended, old keys stay there",
                          collector->dir->path, g_strerror(failure));
    collector->is_failing = failure != 0;
    return failure == 0;
}

static bool write_new(const QlDir *dir, const QlSender *sender, GError **error)
{
    g_autofree char *name = ql_saved_name(sender);
    g_auto(QlFd) fd = ql_dir_make(dir, QL_DIR_SENDERS)
                          ? ql_dir_file(dir, QL_DIR_SENDERS, name, O_WRONLY | O_CREAT | O_EXCL)
                          : -1;
    if (fd < 0 && errno == EEXIST)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s is enrolled already, and its keys must not go back; erase this key, or "
                       "to start afresh remove %s/" QL_DIR_SENDERS "/%s",
                       sender->host->name, dir->path, name);
    if (fd >= 0 && ql_saved_write(sender, fd) && fdatasync(fd) == 0 &&
        ql_dir_sync(dir, QL_DIR_SENDERS, NULL) && ql_dir_sync(dir, ".", NULL))
        return true;
    ql_fail_errno(error, "cannot write %s/" QL_DIR_SENDERS "/%s", dir->path, name);
    if (fd >= 0)
        ql_dir_remove(dir, QL_DIR_SENDERS, name);
    return false;
}

static bool enrol(const QlDir *dir, const QlKey *key, GError **error)
{
    QlSenders *senders = ql_senders_new(NULL, &(QlSendersCalls){0}, NULL);
    bool written = write_new(
        dir, ql_sender_new(senders, key->host, &key->installation, &(QlOuter){key->secret[0]}),
        error);
    ql_senders_free(senders);
    ql_secret_scrub();
    return written;
}

char *ql_collector_enrol(const char *state_dir, const char *key_path, GError **error)
{
    g_autoptr(QlKey) key = ql_key_load(key_path, error);
    if (!key)
        return NULL;
    if (key->kind != QL_KEY_STREAM) {
        ql_fail(error, QL_ERROR_KEY,
                "%s is a key of kind '%s', which must not be on a collector; make a stream key "
                "with 'quicklog key delegate --stream'",
                key_path, ql_key_kind(key));
        return NULL;
    }
    g_autoptr(QlDir) dir = ql_dir_open(state_dir, error);
    g_auto(QlFd) fd = -1;
    return dir && ql_keystore_open_to_erase(key_path, &fd, error) && enrol(dir, key, error) &&
                   ql_keystore_erase(fd, key_path, error)
               ? g_strdup(key->host)
               : NULL;
}
