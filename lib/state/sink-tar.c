/* An export as a tar stream. Its start is held back, so that most exports can still begin again
 * when a log is emptied under them. */
#include "state/sink.h"

#include <archive.h>
#include <archive_entry.h>

#define HELD_BACK ((guint)32 << 20)

typedef struct {
    QlSink sink;
    int fd;
    struct archive *archive;
    GByteArray *held; /* NULL once the stream has begun */
    bool is_dropped;  /* what libarchive still writes goes nowhere */
} TarSink;

static bool release(TarSink *tar)
{
    g_autoptr(GByteArray) held = g_steal_pointer(&tar->held);
    return !held || ql_file_write(tar->fd, ql_span(held->data, held->len));
}

static la_ssize_t emit(struct archive *archive, void *data, const void *bytes, size_t length)
{
    TarSink *tar = data;
    if (tar->is_dropped)
        return (la_ssize_t)length;
    if (tar->held && tar->held->len + length <= HELD_BACK) {
        g_byte_array_append(tar->held, bytes, (guint)length);
    } else if (!release(tar) || !ql_file_write(tar->fd, ql_span(bytes, length))) {
        archive_set_error(archive, errno, "%s", g_strerror(errno));
        return -1;
    }
    return (la_ssize_t)length;
}

static bool fail_to_write(const TarSink *tar, GError **error)
{
    const char *cause = archive_error_string(tar->archive);
    return ql_fail(error, QL_ERROR_IO, "cannot write the export: %s", cause ? cause : "no memory");
}

/* GNU's format takes names of any length and in any encoding, and files of any size. */
static bool start(TarSink *tar)
{
    tar->is_dropped = false;
    tar->archive = archive_write_new();
    return archive_write_set_format_gnutar(tar->archive) == ARCHIVE_OK &&
           archive_write_open(tar->archive, tar, NULL, emit, NULL) == ARCHIVE_OK;
}

static bool begin(QlSink *sink, const char *name, guint64 size, gint64 mtime, GError **error)
{
    TarSink *tar = (TarSink *)sink;
    if (!tar->archive && !start(tar))
        return fail_to_write(tar, error);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0600);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, mtime / 1000000000, 0);
    int result = archive_write_header(tar->archive, entry);
    archive_entry_free(entry);
    return result == ARCHIVE_OK || fail_to_write(tar, error);
}

static bool write_bytes(QlSink *sink, QlSpan bytes, GError **error)
{
    const TarSink *tar = (TarSink *)sink;
    return archive_write_data(tar->archive, bytes.data, bytes.length) == (la_ssize_t)bytes.length ||
           fail_to_write(tar, error);
}

static bool finish(QlSink *sink, GError **error)
{
    TarSink *tar = (TarSink *)sink;
    if (archive_write_close(tar->archive) != ARCHIVE_OK)
        return fail_to_write(tar, error);
    return release(tar) || ql_fail_errno(error, "cannot write the export");
}

static bool undo(QlSink *sink)
{
    TarSink *tar = (TarSink *)sink;
    tar->is_dropped = true;
    g_clear_pointer(&tar->archive, archive_write_free);
    if (tar->held)
        g_byte_array_set_size(tar->held, 0);
    return tar->held != NULL;
}

static void free_sink(QlSink *sink)
{
    TarSink *tar = (TarSink *)sink;
    undo(sink);
    g_clear_pointer(&tar->held, g_byte_array_unref);
    g_free(tar);
}

QlSink *ql_sink_new_tar(int fd)
{
    TarSink *tar = g_new(TarSink, 1);
    *tar = (TarSink){{begin, write_bytes, finish, undo, free_sink}, fd, .held = g_byte_array_new()};
    return &tar->sink;
}
