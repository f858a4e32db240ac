/* libarchive only parses: the files are made here, and since no link is ever among them, no name
 * without a ".." can lead out. */
#include "io/unarchive.h"

#include "io/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sys/statvfs.h>

#define CHUNK ((size_t)65536)
/* What a member, or a directory on the way to it, is taken to cost beside its bytes. */
#define NODE_SIZE 4096
#define NO_EXPORT "; give what 'quicklog export' wrote"

typedef struct {
    struct archive *archive;
    int fd;
    const char *dir;
    QlRoom *room;
    guint64 line_ends, terminal_line_ends; /* among the bytes read: LF, and CR LF */
    uint8_t input[CHUNK];
} Unpacking;

/* A terminal writes CR before each LF, which leaves no archive whole. */
static bool fail_to_parse(const Unpacking *unpacking, GError **error)
{
    if (unpacking->terminal_line_ends > unpacking->line_ends / 2)
        return ql_fail(error, QL_ERROR_IO,
                       "it is not a whole archive, and its lines end in CR LF, as after passing "
                       "through a terminal such as that of 'ssh -t'; fetch it again with 'ssh -T', "
                       "or as a file with scp");
    const char *cause = archive_error_string(unpacking->archive);
    return ql_fail(error, QL_ERROR_IO,
                   "it is not a whole tar or zip archive (%s)" NO_EXPORT
                   ", with no other text before it, such as a login's greeting",
                   cause ? cause : "damaged");
}

static bool charge_bytes(QlRoom *room, guint64 size, GError **error)
{
    if (size > room->bytes)
        return ql_fail(
            error, QL_ERROR_IO,
            "it unpacks to more than %" G_GUINT64_FORMAT
            " bytes; raise --max-size, set TMPDIR to a larger place, or narrow the export",
            room->limit);
    room->bytes -= size;
    return true;
}

static bool charge_node(QlRoom *room, GError **error)
{
    if (room->nodes == 0)
        return ql_fail(error, QL_ERROR_IO,
                       "it has more files than there is room for; set TMPDIR to a larger place");
    room->nodes--;
    return charge_bytes(room, NODE_SIZE, error);
}

static bool check_member(struct archive_entry *entry, const char *name, GError **error)
{
    g_autofree char *fenced = g_strconcat("/", name, "/", NULL);
    if (name[0] == '\0')
        return ql_fail(error, QL_ERROR_IO, "it has a member with no name" NO_EXPORT);
    if (name[0] == '/' || strstr(fenced, "/../"))
        return ql_fail(error, QL_ERROR_IO, "its member '%.200s' leads out of it" NO_EXPORT, name);
    if (archive_entry_is_encrypted(entry))
        return ql_fail(error, QL_ERROR_IO,
                       "its member '%.200s' needs a password; unpack it, and give the export in it",
                       name);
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
        if (result == 0 && !charge_node(unpacking->room, error))
            return false;
    }
    return true;
}

/* The size that the member claims has been charged. One in a zip need not claim any. */
static bool copy_data(const Unpacking *unpacking, int fd, guint64 claimed, GError **error)
{
    g_autofree uint8_t *chunk = g_malloc(CHUNK);
    for (la_ssize_t count; (count = archive_read_data(unpacking->archive, chunk, CHUNK)) != 0;) {
        if (count < 0)
            return fail_to_parse(unpacking, error);
        guint64 covered = MIN(claimed, (guint64)count);
        claimed -= covered;
        if (!charge_bytes(unpacking->room, (guint64)count - covered, error))
            return false;
        if (!ql_file_write(fd, ql_span(chunk, (size_t)count)))
            return ql_fail_errno(error, "cannot write in %s", unpacking->dir);
    }
    return claimed == 0 || fail_to_parse(unpacking, error);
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
            !charge_node(unpacking->room, error) ||
            !charge_bytes(unpacking->room, (guint64)archive_entry_size(entry), error) ||
            (archive_entry_filetype(entry) == AE_IFREG && !make_file(unpacking, entry, error)))
            return false;
    }
}

static la_ssize_t supply(struct archive *archive, void *data, const void **bytes)
{
    Unpacking *unpacking = data;
    const uint8_t *input = *bytes = unpacking->input;
    ssize_t count = TEMP_FAILURE_RETRY(read(unpacking->fd, unpacking->input, CHUNK));
    if (count < 0)
        archive_set_error(archive, errno, "%s", g_strerror(errno));
    const uint8_t *end = input + MAX(count, 0);
    for (const uint8_t *at = input; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        unpacking->line_ends++;
        unpacking->terminal_line_ends += at > input && at[-1] == '\r';
    }
    return count;
}

static la_int64_t seek(G_GNUC_UNUSED struct archive *archive, void *data, la_int64_t offset,
                       int whence)
{
    off_t result = lseek(((Unpacking *)data)->fd, offset, whence);
    return result < 0 ? ARCHIVE_FATAL : result;
}

/* libarchive reads many more formats, but each is more code that an intruder's bytes reach. */
static struct archive *new_archive(void)
{
    struct archive *archive = archive_read_new();
    ql_unpack_support(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    return archive;
}

static bool open_archive(Unpacking *unpacking, GError **error)
{
    struct archive *archive = unpacking->archive;
    archive_read_support_format_empty(archive);
    if (lseek(unpacking->fd, 0, SEEK_CUR) == 0)
        archive_read_set_seek_callback(archive, seek);
    return archive_read_open(archive, unpacking, NULL, supply, NULL) == ARCHIVE_OK ||
           fail_to_parse(unpacking, error);
}

static bool check_not_empty(const Unpacking *unpacking, GError **error)
{
    return archive_format(unpacking->archive) != ARCHIVE_FORMAT_EMPTY ||
           ql_fail(error, QL_ERROR_IO,
                   "it is empty, as when the export or the login failed; export again, and read "
                   "what that prints");
}

bool ql_room_measure(QlRoom *room, const char *dir, guint64 most_bytes, GError **error)
{
    struct statvfs disk;
    if (statvfs(dir, &disk) != 0)
        return ql_fail_errno(error, "cannot write in %s", dir);
    room->limit = room->bytes =
        most_bytes > 0 ? most_bytes : (guint64)disk.f_bavail / 2 * disk.f_frsize;
    room->nodes = disk.f_files > 0 ? disk.f_favail / 2 : G_MAXUINT64;
    return true;
}

bool ql_unarchive(int fd, const char *dir, QlRoom *room, GError **error)
{
    g_autofree Unpacking *unpacking = g_new0(Unpacking, 1);
    unpacking->archive = new_archive();
    unpacking->fd = fd;
    unpacking->dir = dir;
    unpacking->room = room;
    /* libarchive converts a zip's names to the locale's encoding, and drops those that it cannot.
     */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t saved = uselocale(utf8);
    bool is_unpacked = open_archive(unpacking, error) && take_members(unpacking, error) &&
                       check_not_empty(unpacking, error);
    uselocale(saved);
    if (utf8)
        freelocale(utf8);
    archive_read_free(unpacking->archive);
    return is_unpacked;
}

bool ql_is_archive(int fd)
{
    struct archive *archive = new_archive();
    struct archive_entry *entry;
    int result = archive_read_open_fd(archive, fd, CHUNK) == ARCHIVE_OK
                     ? archive_read_next_header(archive, &entry)
                     : ARCHIVE_FATAL;
    archive_read_free(archive);
    return result == ARCHIVE_OK || result == ARCHIVE_WARN;
}
