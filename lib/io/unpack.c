#include "io/unpack.h"

#include <archive.h>

struct QlUnpack {
    struct archive *archive;
    int fd, filter;
    int error;
    bool ended, is_broken, has_trailer;
    guint64 offset;
    QlSpan block; /* unpacked, and not yet read */
    uint8_t input[65536];
};

static const struct {
    const char *magic;
    int filter;
} formats[] = {
    {"\x1f\x8b\x08", ARCHIVE_FILTER_GZIP},
    {"\xfd\x37\x7a\x58\x5a", ARCHIVE_FILTER_XZ},
    {"\x28\xb5\x2f\xfd", ARCHIVE_FILTER_ZSTD},
    {"BZh", ARCHIVE_FILTER_BZIP2},
};

static int filter_of(int fd)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (ql_file_holds(fd, ql_span_of(formats[i].magic), 0))
            return formats[i].filter;
    return ARCHIVE_FILTER_NONE;
}

static la_ssize_t supply(struct archive *archive, void *data, const void **bytes)
{
    (void)archive;
    QlUnpack *unpack = data;
    ssize_t count =
        ql_file_read_at(unpack->fd, unpack->input, sizeof unpack->input, unpack->offset);
    if (count < 0)
        unpack->error = errno;
    else
        unpack->offset += (guint64)count;
    *bytes = unpack->input;
    return count;
}

/* Takes the result of the call that gave no more text. The empty format ends quietly also where
 * the first block is broken. */
static void end(QlUnpack *unpack, int result)
{
    unpack->ended = true;
    unpack->is_broken = result != ARCHIVE_EOF || archive_error_string(unpack->archive);
    /* zstd and xz take text after their end for a break. What a broken gzip leaves over may be
     * just part of its checksum. */
    if (unpack->error || (unpack->is_broken && unpack->filter == ARCHIVE_FILTER_GZIP))
        return;
    la_int64_t used = archive_filter_bytes(unpack->archive, -1);
    unpack->has_trailer = used >= 0 && (guint64)used < unpack->offset;
    if (unpack->has_trailer)
        unpack->offset = (guint64)used;
}

QlUnpack *ql_unpack_new(int fd)
{
    int filter = filter_of(fd);
    if (filter == ARCHIVE_FILTER_NONE)
        return NULL;
    QlUnpack *unpack = g_new0(QlUnpack, 1);
    unpack->fd = fd;
    unpack->filter = filter;
    unpack->archive = archive_read_new();
    /* One named filter, so that a log whose first line looks like an archive is not unpacked twice.
     * Anything but ARCHIVE_OK would mean running an outside program. */
    struct archive_entry *entry;
    bool is_open = archive_read_append_filter(unpack->archive, filter) == ARCHIVE_OK &&
                   archive_read_support_format_raw(unpack->archive) == ARCHIVE_OK &&
                   archive_read_support_format_empty(unpack->archive) == ARCHIVE_OK &&
                   archive_read_open(unpack->archive, unpack, NULL, supply, NULL) == ARCHIVE_OK;
    int result = is_open ? archive_read_next_header(unpack->archive, &entry) : ARCHIVE_FATAL;
    if (result != ARCHIVE_OK)
        end(unpack, result);
    return unpack;
}

static void next_block(QlUnpack *unpack)
{
    const void *data = NULL;
    size_t length = 0;
    la_int64_t offset;
    int result = archive_read_data_block(unpack->archive, &data, &length, &offset);
    if (result == ARCHIVE_OK)
        unpack->block = ql_span(data, length);
    else
        end(unpack, result);
}

/* zgrep shows what follows an archive as more text, so it must be judged as that. */
static void next_trailer(QlUnpack *unpack)
{
    const void *bytes;
    la_ssize_t count = supply(NULL, unpack, &bytes);
    unpack->has_trailer = count > 0;
    unpack->block = ql_span(bytes, (size_t)MAX(count, 0));
}

ssize_t ql_unpack_read(QlUnpack *unpack, uint8_t *out, size_t size)
{
    /* archive_read_data() would discard the good text of a call that ends at a break. */
    while (unpack->block.length == 0 && !unpack->ended)
        next_block(unpack);
    if (unpack->block.length == 0 && unpack->has_trailer)
        next_trailer(unpack);
    if (unpack->block.length == 0) {
        errno = unpack->error;
        return unpack->error ? -1 : 0;
    }
    size = MIN(size, unpack->block.length);
    memcpy(out, unpack->block.data, size);
    unpack->block = ql_span_from(unpack->block, size);
    return (ssize_t)size;
}

bool ql_unpack_is_broken(const QlUnpack *unpack)
{
    return unpack->is_broken;
}

void ql_unpack_free(QlUnpack *unpack)
{
    archive_read_free(unpack->archive);
    g_free(unpack);
}
