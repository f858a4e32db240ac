/* Makes a state directory, with a new audit key or from a seed. */
#include "crypto/secret.h"
#include "format/clock.h"
#include "format/key.h"
#include "io/keystore.h"
#include "state/ledger.h"
#include "state/ledgersign.h"

#include <pwd.h>
#include <stdio.h>

static const char *const folders[] = {QL_DIR_LEDGER, QL_DIR_CHAINS, QL_DIR_LOGS};

typedef struct {
    uid_t uid;
    gid_t gid;
} Owner;

/* What an installation starts from, and what its auditor gets. */
typedef struct {
    const QlKey *origin;
    QlAuditor auditor; /* if that is public, `origin` is kept nowhere */
    const char *path;  /* NULL if no key is saved */
    const char *reading_path;
} Keys;

static bool find_owner(const char *name, Owner *owner, GError **error)
{
    *owner = (Owner){geteuid(), getegid()};
    if (!name)
        return true;
    guint64 number = 0;
    bool is_number = g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT32 - 1, &number, NULL);
    const struct passwd *user = is_number ? getpwuid((uid_t)number) : getpwnam(name);
    if (!user && !is_number)
        return ql_fail(error, QL_ERROR_USAGE,
                       "there is no user '%s'; give the one that the log daemon runs as", name);
    Owner wanted = user ? (Owner){user->pw_uid, user->pw_gid} : (Owner){(uid_t)number, getegid()};
    if (wanted.uid == owner->uid)
        return true;
    *owner = wanted;
    return geteuid() == 0 ||
           ql_fail(error, QL_ERROR_USAGE, "only root can make state for another user");
}

static bool is_vacant(const char *path)
{
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, path);
    return names ? names->len == 0 : errno == ENOENT;
}

static bool write_key(const QlKey *key, const char *path, const char *dir, GError **error)
{
    g_autofree char *key_file = ql_file_canonical(path);
    g_autofree char *state = ql_file_canonical(dir);
    if (ql_path_is_within(key_file, state))
        return ql_fail(error, QL_ERROR_USAGE,
                       "the %s key must not be kept in the state directory; give another place",
                       ql_key_kind(key));
    return ql_key_save(key, path, error);
}

/* Writes all or none. */
static bool write_keys(Keys keys, const char *dir, GError **error)
{
    if (keys.auditor == QL_AUDITOR_SECRET)
        return !keys.path || write_key(keys.origin, keys.path, dir, error);
    g_autoptr(QlKey) public_key = ql_ledger_public_key(keys.origin);
    if (!write_key(public_key, keys.path, dir, error))
        return false;
    g_autoptr(QlKey) reader =
        keys.reading_path ? ql_key_new_public_reader(public_key, keys.origin) : NULL;
    if (!reader || write_key(reader, keys.reading_path, dir, error))
        return true;
    unlink(keys.path);
    return false;
}

static bool make_folders(const QlDir *dir)
{
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (mkdirat(dir->fd, folders[i], 0700) != 0 ||
            fchownat(dir->fd, folders[i], dir->uid, dir->gid, AT_SYMLINK_NOFOLLOW) != 0)
            return false;
    g_auto(QlFd) writers = ql_dir_file(dir, ".", QL_FILE_WRITERS, O_RDONLY | O_CREAT | O_EXCL);
    return writers >= 0;
}

/* So that init can be run again. */
static void unmake(const QlDir *dir)
{
    static const char *const files[] = {QL_FILE_LEDGER_KEY, QL_FILE_STREAM_KEY, QL_FILE_LOCK,
                                        QL_FILE_WRITERS};
    ql_dir_remove(dir, QL_DIR_LEDGER, ql_volume_name(1).text);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        ql_dir_remove(dir, ".", files[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        unlinkat(dir->fd, folders[i], AT_REMOVEDIR);
}

static bool make_state(const char *path, Keys keys, Owner owner, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    if (g_mkdir_with_parents(parent, 0755) != 0 || (mkdir(path, 0700) != 0 && errno != EEXIST))
        return ql_fail_errno(error, "cannot make the state directory %s", path);
    g_autoptr(QlDir) dir = ql_dir_open_bare(path, error);
    if (!dir)
        return false;
    dir->uid = owner.uid;
    dir->gid = owner.gid;
    /* Whoever makes the first folder has the directory, should two of these race. */
    if (fchmod(dir->fd, 0700) != 0 || !make_folders(dir))
        return ql_fail_errno(error, "cannot make the state directory %s", path);
    if (ql_ledger_create(dir, keys.origin, keys.auditor, error) &&
        ((fchown(dir->fd, owner.uid, owner.gid) == 0 && fsync(dir->fd) == 0) ||
         ql_fail_errno(error, "cannot make the state directory %s", path))) {
        ql_file_sync_parent(dir->path);
        return true;
    }
    unmake(dir);
    return false;
}

/* The old installation's logs still need their heads, but its streams' keys could only forge. */
static void erase_stream_keys(const QlDir *dir)
{
    static const char *const folders_with_keys[] = {".", QL_DIR_STREAMS, QL_DIR_SENDERS};
    for (size_t i = 0; i < G_N_ELEMENTS(folders_with_keys); i++) {
        g_autoptr(GPtrArray) names = ql_file_list(dir->fd, folders_with_keys[i]);
        for (guint k = 0; names && k < names->len; k++) {
            const char *name = names->pdata[k];
            if (i == 0 && !g_str_equal(name, QL_FILE_STREAM_KEY))
                continue;
            g_auto(QlFd) fd = ql_dir_file(dir, folders_with_keys[i], name, O_WRONLY);
            if (fd >= 0 && ql_keystore_blank(fd))
                ql_dir_remove(dir, folders_with_keys[i], name);
        }
    }
}

static bool move_aside(const char *path, char **moved_to, GError **error)
{
    g_autoptr(QlDir) dir = ql_dir_open_bare(path, error);
    if (!dir)
        return false;
    if (!ql_state_is_live(path) && faccessat(dir->fd, QL_DIR_LEDGER, F_OK, AT_EACCESS) != 0)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s is not a state directory, so it is left alone; check the path", path);
    if (ql_dir_has_writers(dir))
        return ql_fail(error, QL_ERROR_BUSY, "a writer is using %s; stop it first", path);
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_utc(ql_clock_now());
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    g_autofree char *target = g_strdup_printf("%s.replaced-%s", dir->path, stamp);
    for (unsigned n = 2; g_file_test(target, G_FILE_TEST_EXISTS); n++) {
        g_free(target);
        target = g_strdup_printf("%s.replaced-%s-%u", dir->path, stamp, n);
    }
    if (rename(dir->path, target) != 0)
        return ql_fail_errno(
            error, "cannot move %s aside (if it is a mount point, move its files by hand)", path);
    erase_stream_keys(dir);
    *moved_to = g_steal_pointer(&target);
    return true;
}

/* With a NULL `moved_to`, nothing is replaced. */
static bool init(const char *dir, Keys keys, const char *owner_name, char **moved_to,
                 GError **error)
{
    Owner owner;
    if (!find_owner(owner_name, &owner, error))
        return false;
    g_autofree char *path = ql_file_canonical(dir);
    bool vacant = is_vacant(path);
    struct stat old;
    if (!vacant && !owner_name && owner.uid == 0 && stat(path, &old) == 0)
        owner = (Owner){old.st_uid, old.st_gid};
    if (!vacant && !moved_to)
        return ql_fail(error, QL_ERROR_USAGE,
                       "%s already exists and is not an empty directory, and state is never "
                       "overwritten; give another path, or use --replace if it is damaged",
                       dir);
    if (!write_keys(keys, path, error))
        return false;
    if ((vacant || move_aside(path, moved_to, error)) && make_state(path, keys, owner, error))
        return true;
    if (moved_to && *moved_to)
        g_prefix_error(error, "the old state is now in %s, but: ", *moved_to);
    if (keys.path)
        unlink(keys.path);
    if (keys.reading_path)
        unlink(keys.reading_path);
    return false;
}

static bool init_afresh(const char *dir, Keys keys, const char *host, const char *owner,
                        char **moved_to, GError **error)
{
    if (moved_to)
        *moved_to = NULL;
    g_autoptr(QlKey) key = ql_key_generate(host ? host : g_get_host_name(), error);
    keys.origin = key;
    return key && init(dir, keys, owner, moved_to, error);
}

gboolean ql_state_init(const char *dir, const char *key_path, const char *host, const char *owner,
                       GError **error)
{
    return init_afresh(dir, (Keys){.path = key_path}, host, owner, NULL, error);
}

gboolean ql_state_init_public(const char *dir, const char *key_path, const char *reading_key_path,
                              const char *host, const char *owner, char **moved_to, GError **error)
{
    QlAuditor auditor = reading_key_path ? QL_AUDITOR_PUBLIC_READER : QL_AUDITOR_PUBLIC;
    return init_afresh(dir, (Keys){NULL, auditor, key_path, reading_key_path}, host, owner,
                       moved_to, error);
}

gboolean ql_state_replace(const char *dir, const char *key_path, const char *host,
                          const char *owner, char **moved_to, GError **error)
{
    return init_afresh(dir, (Keys){.path = key_path}, host, owner, moved_to, error);
}

gboolean ql_state_init_from_seed(const char *dir, const char *seed_path, const char *owner,
                                 char **moved_to, GError **error)
{
    if (moved_to)
        *moved_to = NULL;
    g_autoptr(QlKey) seed = ql_key_load(seed_path, error);
    if (!seed)
        return false;
    if (seed->kind != QL_KEY_SEED)
        return ql_fail(error, QL_ERROR_KEY,
                       "%s is not a seed but a key of kind '%s', which must not be on a host; make "
                       "a seed with 'quicklog key derive'",
                       seed_path, ql_key_kind(seed));
    ql_secret_random(&seed->installation, sizeof seed->installation);
    g_auto(QlFd) fd = -1;
    return ql_keystore_open_to_erase(seed_path, &fd, error) &&
           init(dir, (Keys){seed}, owner, moved_to, error) &&
           ql_keystore_erase(fd, seed_path, error);
}
