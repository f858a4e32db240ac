/* Unpacks an export that an intruder may have written. libarchive only parses: the files are made
 * here, and since no link is ever among them, no name without a ".." can lead out. */
#include "io/evidence.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/statvfs.h>

#define CHUNK ((size_t)65536)
/* What a member, or a directory on the way to it, is taken to cost beside its bytes. */
#define NODE_SIZE 4096
#define NO_EXPORT "; give what 'quicklog export' wrote"

typedef struct {
    struct archive *archive;
    const char *dir;
    guint64 limit, room, nodes; /* the last two are what is left */
} Unpacking;

static bool fail_to_parse(const Unpacking *unpacking, GError **error)
{
    const char *cause = archive_error_string(unpacking->archive);
    return ql_fail(error, QL_ERROR_IO, "it is not a whole tar archive (%s)" NO_EXPORT,
                   cause ? cause : "damaged");
}

static bool charge(Unpacking *unpacking, guint64 size, GError **error)
{
    if (unpacking->nodes == 0)
        return ql_fail(error, QL_ERROR_IO,
                       "it has more files than there is room for; set TMPDIR to a larger place");
    if (size > unpacking->room || unpacking->room - size < NODE_SIZE)
        return ql_fail(
            error, QL_ERROR_IO,
            "it unpacks to more than %" G_GUINT64_FORMAT
            " bytes; raise --max-size, set TMPDIR to a larger place, or narrow the export",
            unpacking->limit);
    unpacking->nodes--;
    unpacking->room -= size + NODE_SIZE;
    return true;
}

static bool check_member(struct archive_entry *entry, const char *name, GError **error)
{
    g_autofree char *fenced = g_strconcat("/", name, "/", NULL);
    if (name[0] == '/' || strstr(fenced, "/../"))
        return ql_fail(error, QL_ERROR_IO, "its member '%.200s' leads out of it" NO_EXPORT, name);
    mode_t type = archive_entry_filetype(entry);
    if ((type != AE_IFREG && type != AE_IFDIR) || archive_entry_hardlink(entry) ||
        archive_entry_size(entry) < 0)
        return ql_fail(error, QL_ERROR_IO,
                       "its member '%.200s' is neither a regular file nor a directory" NO_EXPORT,
                       name);
    return true;
}

static bool make_parents(Unpacking *unpacking, char *path, GError **error)
{
    for (char *slash = path + strlen(unpacking->dir); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        int result = mkdir(path, 0700);
        *slash = '/';
        if (result != 0 && errno != EEXIST)
            return ql_fail_errno(error, "cannot write %.300s", path);
        if (result == 0 && !charge(unpacking, 0, error))
            return false;
    }
    return true;
}

static bool copy_data(const Unpacking *unpacking, int fd, guint64 size, GError **error)
{
    g_autofree uint8_t *chunk = g_malloc(CHUNK);
    while (size > 0) {
        la_ssize_t count = archive_read_data(unpacking->archive, chunk, MIN(size, CHUNK));
        if (count <= 0)
            return fail_to_parse(unpacking, error);
        if (!ql_file_write(fd, ql_span(chunk, (size_t)count)))
            return ql_fail_errno(error, "cannot write in %s", unpacking->dir);
        size -= (guint64)count;
    }
    return true;
}

/* A name that came twice would show the verifier one file, and whoever runs tar another. */
static bool make_file(Unpacking *unpacking, struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname(entry);
    g_autofree char *path = g_build_filename(unpacking->dir, name, NULL);
    if (!make_parents(unpacking, path, error))
        return false;
    g_auto(QlFd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 && errno == EEXIST)
        return ql_fail(error, QL_ERROR_IO, "it has the member '%.200s' twice" NO_EXPORT, name);
    if (fd < 0)
        return ql_fail_errno(error, "cannot write %.300s", path);
    if (!copy_data(unpacking, fd, (guint64)archive_entry_size(entry), error))
        return false;
    struct timespec time = {archive_entry_mtime(entry), 0};
    futimens(fd, (struct timespec[]){time, time});
    return true;
}

static bool take_members(Unpacking *unpacking, GError **error)
{
    for (;;) {
        struct archive_entry *entry;
        int result = archive_read_next_header(unpacking->archive, &entry);
        if (result == ARCHIVE_EOF)
            return true;
        /* A warning is about a name that is not in the locale's encoding, and is kept as it is. */
        if ((result != ARCHIVE_OK && result != ARCHIVE_WARN) || !archive_entry_pathname(entry))
            return fail_to_parse(unpacking, error);
        if (!check_member(entry, archive_entry_pathname(entry), error) ||
            !charge(unpacking, (guint64)archive_entry_size(entry), error) ||
            (archive_entry_filetype(entry) == AE_IFREG && !make_file(unpacking, entry, error)))
            return false;
    }
}

/* Anything but ARCHIVE_OK from a filter would mean running an outside program. */
static bool open_archive(Unpacking *unpacking, int fd, GError **error)
{
    struct archive *archive = unpacking->archive;
    return (archive_read_support_filter_gzip(archive) == ARCHIVE_OK &&
            archive_read_support_filter_xz(archive) == ARCHIVE_OK &&
            archive_read_support_filter_zstd(archive) == ARCHIVE_OK &&
            archive_read_support_filter_bzip2(archive) == ARCHIVE_OK &&
            archive_read_support_format_tar(archive) == ARCHIVE_OK &&
            archive_read_support_format_empty(archive) == ARCHIVE_OK &&
            archive_read_open_fd(archive, fd, CHUNK) == ARCHIVE_OK) ||
           fail_to_parse(unpacking, error);
}

static bool check_not_empty(const Unpacking *unpacking, GError **error)
{
    return archive_format(unpacking->archive) != ARCHIVE_FORMAT_EMPTY ||
           ql_fail(error, QL_ERROR_IO,
                   "it is empty, as when the export or the login failed; export again, and read "
                   "what that prints");
}

static bool set_limits(Unpacking *unpacking, guint64 max_size, GError **error)
{
    struct statvfs disk;
    if (statvfs(unpacking->dir, &disk) != 0)
        return ql_fail_errno(error, "cannot write in %s", unpacking->dir);
    unpacking->limit = unpacking->room =
        max_size > 0 ? max_size : (guint64)disk.f_bavail / 2 * disk.f_frsize;
    unpacking->nodes = disk.f_files > 0 ? disk.f_favail / 2 : G_MAXUINT64;
    return true;
}

/* With a snapshot it is whole, and cannot pass for a state directory either. */
static bool has_snapshot(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, QL_FILE_SNAPSHOT, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static char *find_export(const char *dir, GError **error)
{
    if (has_snapshot(dir))
        return g_strdup(dir);
    g_autoptr(GPtrArray) names = ql_file_list(AT_FDCWD, dir);
    g_autofree char *folder =
        names && names->len == 1 ? g_build_filename(dir, names->pdata[0], NULL) : NULL;
    if (folder && has_snapshot(folder))
        return g_steal_pointer(&folder);
    ql_fail(error, QL_ERROR_IO,
            "it has no snapshot, so it was cut short or is no export" NO_EXPORT);
    return NULL;
}

char *ql_export_unpack(int fd, const char *dir, guint64 max_size, GError **error)
{
    Unpacking unpacking = {archive_read_new(), dir};
    bool is_unpacked = set_limits(&unpacking, max_size, error) &&
                       open_archive(&unpacking, fd, error) && take_members(&unpacking, error) &&
                       check_not_empty(&unpacking, error);
    archive_read_free(unpacking.archive);
    return is_unpacked ? find_export(dir, error) : NULL;
}
